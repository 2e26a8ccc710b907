import { resolve } from 'node:path';
import { backgroundOf } from '../../../domain/features/background';
import { isUnattendedChat } from '../../../domain/features/triggers/kinds';
import { describeProblem, fail, problem } from '../../../domain/problem';
import { RunFeed, readRun, readStart } from '../../../domain/run-feed';
import { chosenFolderOf } from '../../../domain/run/chosen-folder';
import { RunState } from '../../../domain/run/run-state';
import { detailsOf } from '../../../engine/runs/result';
import type { Api } from '../../../protocol/api';
import type { RunSummary } from '../../../protocol/events/events';
import type { Mode } from '../../../protocol/events/mode';
import { CALLER_CHAT_PREFIX } from '../../../protocol/frames/outside';
import type { Problem } from '../../../protocol/problem';
import { breakpointsFrom } from '../debugger/holds';
import { signIn } from '../hosting/sign-in';
import { EXIT, print, printJson, tell } from '../output';
import { RunFollower } from './follow';
import { askForInputs } from './inputs';
import { byPrefix, findRun } from './lookup';
import { messageOf } from './message';
import { offerReview } from './mode';
import { openToRun, tellOfHostedModels } from './open';
import { usageLines, warningLines } from './progress';
import { answerCommand, describeWait, waitingIn, waitsOf } from './waits';

export interface ResumeOptions {
  json?: boolean;
  mode?: Mode;
  allow?: string[];
  break?: string[];
  signIn?: string[];
}

export interface RunOptions extends ResumeOptions {
  to?: string;
  chat?: string;
  continue?: boolean;
  workspace?: string;
  attach?: string[];
  input?: Record<string, string>;
}

function explainPause(runId: string, state: RunState): void {
  for (const wait of waitsOf(state))
    tell(`\n${describeWait(wait, state)}\nTo answer: ${answerCommand(runId, wait)}`);
  tell(`\nThe run is paused. To continue: muster resume ${runId}`);
}

/** The run as `--json` has it, with `more` laid over it. */
function printResult(
  { run_id, status, answer, error, chat_id }: RunSummary,
  state: RunState,
  more: object,
): void {
  printJson({ run_id, status, answer, error, chat_id, ...detailsOf(state), ...more });
}

/** To a script this is a failure, as it has no answer and nothing that `approve` or `answer` could settle. */
function reportLimit(run: RunSummary, state: RunState, cause: Problem, json: boolean | undefined): number {
  const error = { ...cause, command: `muster resume ${run.run_id} --more` };
  for (const line of [...usageLines(state), ...warningLines(state)]) tell(line);
  tell(`${describeProblem(cause)}\nIts work is kept. To go on with as much again: ${error.command}`);
  if (json) printResult(run, state, { status: 'failed', answer: null, error });
  return EXIT.failed;
}

export function report(run: RunSummary, state: RunState, json: boolean | undefined): number {
  const { run_id, status, answer, error } = run;
  if (state.limit && (state.isAtLimit() ? status !== 'running' : state.endedAtLimit()))
    return reportLimit(run, state, state.limit.problem, json);
  if (status === 'running' || status === 'interrupted') {
    if (error) tell(describeProblem(error));
    tell(`The run has not ended. To continue: muster resume ${run_id}`);
    const cause = problem('cancelled', 'This command was ended before the run was.', { retryable: true });
    if (json) printResult(run, state, { status: 'interrupted', error: error ?? cause });
    return EXIT.failed;
  }
  for (const line of usageLines(state)) tell(line);
  if (status === 'paused') explainPause(run_id, state);
  else if (error)
    tell(`The run ${status === 'failed' ? 'failed' : 'was stopped'}. ${describeProblem(error)}`);

  if (json) printResult(run, state, status === 'paused' ? waitingIn(state) : {});
  else if (answer !== null) print(answer);
  // After the answer, so that a long one does not push them off the screen.
  for (const line of warningLines(state)) tell(line);
  return { completed: EXIT.done, failed: EXIT.failed, cancelled: EXIT.failed, paused: EXIT.paused }[status];
}

async function chatOf(api: Api, team_path: string, options: RunOptions): Promise<string | undefined> {
  if (options.chat === undefined && !options.continue) return undefined;
  const chats = await api.call('chat.list', { team_path });
  if (options.chat === undefined) {
    return (
      chats.find(({ chat_id }) => !chat_id.startsWith(CALLER_CHAT_PREFIX) && !isUnattendedChat(chat_id))
        ?.chat_id ?? fail('not_found', 'This team has no chat to continue yet.')
    );
  }
  return byPrefix(chats, (chat) => chat.chat_id, options.chat, 'chat of this team', 'muster runs --json')
    .chat_id;
}

async function folderOf(api: Api, team_path: string, given?: string): Promise<string | undefined> {
  if (given === undefined) return undefined;
  if (given === '') fail('bad_input', '--workspace needs the path of a folder.');
  return api.call('chat.check_folder', {
    team_path,
    path: /^~([\\/]|$)/.test(given) ? given : resolve(given),
  });
}

async function reportWithReview(api: Api, run: RunSummary, state: RunState, json?: boolean): Promise<number> {
  const code = report(run, state, json);
  await offerReview(api, run, state);
  return code;
}

export async function startRun(api: Api, file: string, prompt: string, options: RunOptions): Promise<number> {
  const document = await openToRun(api, file);
  const { path: team_path, team } = document;
  await signIn(api, [document], options.signIn);
  const chat_id = await chatOf(api, team_path, options);
  const workspace = await folderOf(api, team_path, options.workspace);
  await tellOfHostedModels(api, team_path, workspace);
  const { run_id } = await api.call('run.start', {
    team_path,
    prompt: await messageOf(api, { team_path, chat_id, workspace }, prompt, options.attach),
    chat_id,
    workspace,
    mode: options.mode,
    to: options.to,
    inputs: await askForInputs(api, team, options.input, chat_id),
    allow: options.allow,
    breakpoints: breakpointsFrom(options.break, team),
  });
  tell(`Run ${run_id}`);
  const state = await readStart(api, run_id);
  const chosen = chosenFolderOf(state.start);
  if (chosen) tell(`Working in ${chosen}`);
  const run = await new RunFollower(api, run_id, state, options.break !== undefined).follow(true);
  return reportWithReview(api, run, state, options.json);
}

/** A run that has ended is only reported, and one that another host owns is followed. */
export async function resumeRun(
  api: Api,
  wanted: string,
  { more, ...options }: ResumeOptions & { more?: boolean },
): Promise<number> {
  const { run_id, status } = await findRun(api, wanted);
  const state = await readRun(api, run_id);
  if (options.signIn)
    await signIn(api, [await api.call('team.open', { path: state.start.team_path })], options.signIn);
  const takeOver = status === 'paused' || status === 'interrupted';
  // Breakpoints that this command did not name, such as the window's, must not stall it.
  const breakpoints = breakpointsFrom(options.break, state.start.team);
  const debugging = breakpoints.length > 0 || state.isHalted() || state.pace === 'stepping';
  const wishes = { run_id, more, allow: options.allow, breakpoints };
  if (more && state.endedAtLimit()) {
    const fork = await api.call('run.fork', { ...wishes, seq: state.lastSeq });
    if (options.mode) await api.call('run.set_mode', { run_id: fork.run_id, mode: options.mode });
    tell(`Run ${run_id} has ended, so a fork of it goes on: run ${fork.run_id}`);
    const forked = await readRun(api, fork.run_id);
    const run = await new RunFollower(api, fork.run_id, forked, debugging).follow(true);
    return report(run, forked, options.json);
  }
  if (options.mode && !state.finished) await api.call('run.set_mode', { run_id, mode: options.mode });
  if (takeOver) await api.call('run.resume', wishes);
  else if (status === 'running')
    tell(`Run ${run_id} is going on in another window or command. Following it.`);
  const run = await new RunFollower(api, run_id, state, debugging).follow(takeOver);
  return reportWithReview(api, run, state, options.json);
}

export async function stopRun(api: Api, wanted: string, { command }: { command?: number }): Promise<void> {
  const { run_id, status } = await findRun(api, wanted);
  const feed = new RunFeed(api, run_id, await readRun(api, run_id));
  try {
    if (feed.state.finished) return tell(`Run ${run_id} has ended already: ${status}.`);
    if (command === undefined) await api.call('run.stop', { run_id });
    else {
      await api.call('run.stop_command', { run_id, id: command });
      if (status !== 'running' || backgroundOf(feed.state).get(command)?.end)
        return tell(`Command ${command} has ended already.`);
    }
    for (;;) {
      for await (const event of feed.catchUp()) {
        if (event.type === 'command_ended' && event.id === command)
          return tell(`Command ${command} has ended.`);
        if (event.type === 'run_finished') return tell(`Run ${run_id} has ended.`);
      }
      await feed.changed();
    }
  } finally {
    feed.close();
  }
}
