// Sending a message, and answering what a run waits for.
import { toProblem } from '@domain/problem';
import type { Decision } from '@protocol/events/approval';
import type { RunSummary } from '@protocol/events/events';
import { CALLER_CHAT_PREFIX } from '@protocol/frames/outside';
import { api } from '../../bridge/api';
import { answerOf } from '../../bridge/use-call';
import { forgetChoices, unsentChoices } from '../../entities/chat/choices';
import { moveDraft } from '../../entities/chat/drafts';
import { keepRuns, openChat, reloadChat, runningIn, useChat, whileSending } from '../../entities/chat/store';
import { changeSettings, useSettings } from '../../entities/settings/store';
import { breakpoints } from '../../entities/team/breakpoints';
import {
  concerns,
  firstProvider,
  namesModel,
  modelOf,
  useModelFaults,
} from '../../entities/team/model-faults';
import { syncTeam, teamPath, useTeam } from '../../entities/team/store';
import { askForTrust } from '../../entities/team/trust';
import { chooseRun } from '../../entities/window/selection';
import { toast } from '../../ui/overlays/toasts';
import { typedInputs } from './composer/input-values';

const LONGEST_CHECK_MS = 1500;

/** A failure is shown above the message box, or leads to the question of trust. It then gives nothing. */
export async function sendStep<Value>(work: () => Promise<Value>): Promise<Value | undefined> {
  useChat.setState({ problem: null });
  const { value, problem } = await answerOf(whileSending(work));
  if (problem && !(problem.code === 'team_untrusted' && (await askForTrust()))) useChat.setState({ problem });
  return value;
}

/** Starts a run on the team as the window shows it, or adds to the run that is going on. Says whether it did. */
export async function send(text: string, to: string | undefined): Promise<boolean | undefined> {
  const chat = useChat.getState();
  if (chat.sending) return false;
  const running = runningIn(chat);
  return sendStep(async () => {
    // A caller from outside would be told what is said in its chat, so the user's words begin a new one.
    if (!running && chat.chatId?.startsWith(CALLER_CHAT_PREFIX)) await openChat(null);
    if (!running) return startRun(text, to, useChat.getState().chatId);
    await api.call('run.interject', { run_id: running.run_id, text, to });
    return true;
  });
}

async function startRun(prompt: string, to: string | undefined, chatId: string | null): Promise<boolean> {
  const team_path = teamPath();
  await syncTeam();
  if (useTeam.getState().problem) throw new Error('The team is not saved, so it cannot run as it is shown.');
  if (await lacksFirstModel(to ?? useTeam.getState().team.lead)) {
    useModelFaults.setState(({ keptBack }) => ({ keptBack: keptBack + 1 }));
    return false;
  }
  const { file } = useTeam.getState();
  const run = await api.call('run.start', {
    team_path,
    prompt,
    to,
    chat_id: chatId ?? undefined,
    ...unsentChoices(chatId),
    inputs: typedInputs(chatId),
    breakpoints: breakpoints(),
  });
  const isOwnFolder = unsentChoices(chatId).workspace === undefined;
  forgetChoices(chatId, team_path);
  if (file?.missing_workspace && isOwnFolder) toast({ text: `Made the empty workspace ${file.workspace}.` });
  if (teamPath() !== team_path || useChat.getState().chatId !== chatId) return true;
  if (chatId === null) moveDraft(team_path, run.chat_id);
  useChat.setState({ chatId: run.chat_id });
  chooseRun(null);
  keepRuns([run]);
  void changeSettings({ last_chat: run.chat_id });
  // A first run's notices came before its chat had an id.
  if (chatId === null) await reloadChat();
  return true;
}

/** Whether a message to this agent could only fail, because no model has been chosen and none is found. */
async function lacksFirstModel(agentId: string): Promise<boolean> {
  const model = modelOf(agentId, useSettings.getState().default_model, useTeam.getState().team);
  if (namesModel(model)) return false;
  // A server that accepts and never answers is waited for in the run, where that shows and can be stopped.
  const slow = new Promise<undefined>((resolve) => setTimeout(resolve, LONGEST_CHECK_MS));
  const { problems = [] } =
    (await Promise.race([api.call('models.check', { team_path: teamPath() }), slow])) ?? {};
  return problems.some((fault) => concerns(fault, agentId) && firstProvider(fault, model));
}

/** Gives up a run whose model has stalled, and asks again. The new turn knows what that one did. */
export async function stopAndRetry({ run_id, chat_id, prompt, to }: RunSummary): Promise<void> {
  await api.call('run.stop', { run_id });
  const leave = useChat.subscribe((chat) => {
    if (chat.chatId === chat_id && runningIn(chat)) return;
    leave();
    if (chat.chatId === chat_id) void send(prompt, to);
  });
  // The run may have ended already.
  useChat.setState({});
}

/** Whoever answers wants the run to go on, also if it was paused or interrupted. */
async function resumeIfIdle({ run_id, status }: RunSummary): Promise<void> {
  if (status !== 'running') await resumeRun(run_id);
}

export async function decide(
  run: RunSummary,
  approval_id: string,
  decision: Decision,
  more?: { supplied?: string; prefix?: string },
): Promise<void> {
  await api.call('approval.respond', { approval_id, decision, ...more });
  await resumeIfIdle(run);
}

export async function answerQuestion(run: RunSummary, request_id: string, text: string): Promise<void> {
  await api.call('run.answer', { run_id: run.run_id, request_id, text });
  await resumeIfIdle(run);
}

/** Takes over a paused or interrupted run. One of a team that is not trusted leads to that question first. */
export async function resumeRun(run_id: string, more?: boolean): Promise<void> {
  try {
    await api.call('run.resume', { run_id, more });
  } catch (error) {
    if (toProblem(error).code !== 'team_untrusted' || !(await askForTrust())) throw error;
  }
}
