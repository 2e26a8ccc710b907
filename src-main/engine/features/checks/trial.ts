import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { newId } from '../../../bus/ids';
import { CHECK_CHAT } from '../../../domain/checks';
import { isSuccess, problemOf } from '../../../domain/messages';
import { fail, refuseIf } from '../../../domain/problem';
import { omit } from '../../../domain/record';
import type { RunState } from '../../../domain/run/run-state';
import { stepsOfTasks } from '../../../domain/run/task';
import { usageOfRun } from '../../../domain/run/usage';
import type { Problem } from '../../../protocol/problem';
import type { Check, Trial } from '../../../protocol/team/checks';
import type { Team } from '../../../protocol/team/team';
import type { PinnedTeam } from '../../runs/start';
import { realPath } from '../../teams/teams';
import { copyOrder } from '../changes/places';
import type { Case } from './cases';
import { judge, judgeBudget, tokensOf } from './expectations';
import type { Parts } from './parts';
import type { Playback } from './playback';
import { type OnCall, readerOf } from './reader';
import { judgeByRubric } from './rubric';
import { judgeWorkspace } from './workspace-expectations';

const POLL_MS = 20;
/** These say nothing of the team, so they are no verdict. */
const OUTAGES = [
  'model_server_down',
  'model_missing',
  'model_invalid',
  'model_too_large',
  'model_key_refused',
  'model_busy',
  'model_silent',
  'provider_unavailable',
  'secret_missing',
];

export interface TrialOrder {
  pinned: PinnedTeam;
  /** Every agent uses this model of the team's server. */
  model?: string;
  allow?: string[];
  playback?: Playback;
  runId?: string;
  /** Of the first message, from which the ids of all tasks derive. */
  requestId?: string;
  adapt?(team: Team): Team;
  onJudgeCall?: OnCall;
}

/** Every agent on one model of the team's server, and otherwise as it is set. */
function onModel(team: Team, name: string): Team {
  const agents = team.agents.map((agent) => ({
    ...agent,
    model: omit(agent.model ?? {}, 'provider', 'name', 'base_url', 'pool', 'api_key', 'price'),
  }));
  const price = team.model?.name === name ? team.model.price : undefined;
  return { ...team, model: { ...team.model, name, price }, agents };
}

/** Why a run that nobody attends cannot go on, or need not. */
function obstacleIn(state: RunState, check: Check, milliseconds: number, answersLeft: number): string[] {
  const [approval] = state.openApprovals();
  if (approval)
    return [
      `${state.nameOf(approval.agent_id)} needs your approval for ${approval.skill}. Allow it for checks.`,
    ];
  const [question] = state.openQuestions();
  if (question && answersLeft === 0)
    return [`${state.nameOf(question.request.sender_id)} asked a question, and "answers" has no reply left.`];
  return [...judgeBudget(check.expect, state, milliseconds)];
}

/** Also a teammate's, for which the lead may only have apologised. */
function outageIn({ finished, tasks }: RunState): Problem | undefined {
  const replies = [...tasks.values()].map(({ reply }) =>
    reply && !isSuccess(reply) ? problemOf(reply) : undefined,
  );
  return [finished?.error, ...replies].find((one) => one && OUTAGES.includes(one.code)) ?? undefined;
}

/** What only a live run can show. A model is asked only where all else is met. */
async function judgeLive(
  parts: Parts,
  { expect }: Check,
  state: RunState,
  unmet: string[],
  { pinned, allow = [], onJudgeCall }: TrialOrder,
  signal: AbortSignal,
): Promise<Pick<Trial, 'failures' | 'judged'>> {
  const failures = [...unmet, ...(await judgeWorkspace(parts, expect, state, allow, signal))];
  if (!expect.judge || failures.length > 0) return { failures };
  // Whichever model is on trial, the judge is the team's own.
  const reader = await readerOf(parts, pinned.team, signal, onJudgeCall);
  const { passed, ...judged } = await judgeByRubric(reader, expect.judge, state);
  return { failures: passed ? [] : [`Model-judged: ${judged.reason}`], judged };
}

/** Runs a case once, as any run is made, and judges it. A run that has overspent is stopped there. */
export async function runTrial(
  parts: Parts,
  { name, check }: Case,
  order: TrialOrder,
  signal: AbortSignal,
): Promise<Trial> {
  const { pinned, model, allow, playback, runId, requestId } = order;
  const team_path = pinned.document.path;
  const folder = check.workspace && resolve(dirname(realPath(team_path)), check.workspace);
  const mayWrite = check.expect.command !== undefined && { may_write: true };
  const run = await parts.starter.start(
    {
      team_path,
      prompt: check.input,
      to: check.to,
      inputs: check.inputs,
      // A recording also plays on a machine that lacks the folder.
      workspace: folder && (!playback || existsSync(folder)) ? folder : undefined,
      mode: check.mode,
      allow,
      chat_id: CHECK_CHAT + newId(),
    },
    {
      pinned,
      playback,
      runId,
      requestId,
      around: playback
        ? undefined
        : (id, place, begin) => parts.copies.within(id, { ...copyOrder(place), ...mayWrite }, begin),
      adapt: model === undefined ? order.adapt : (team) => onModel(team, model),
    },
  );
  const { id: run_id, state } = run;
  const elapsed = (): number => (state.finished?.at ?? Date.now()) - state.start.at;
  // A recording plays at its own speed, which says nothing of the model's.
  const timed = (): number => (playback ? 0 : elapsed());
  const answers = [...(check.answers ?? [])];
  let obstacles: string[] = [];

  while (parts.runs.owned(run_id) === run) {
    if (!state.stopping && !state.finished) {
      obstacles = obstacleIn(state, check, timed(), answers.length);
      const [question] = state.openQuestions();
      if (signal.aborted || obstacles.length > 0) await parts.api.call('run.stop', { run_id });
      else if (question) {
        const text = answers.shift() ?? '';
        await parts.api.call('run.answer', { run_id, request_id: question.id, text });
      }
    }
    await sleep(POLL_MS);
  }
  refuseIf(run.broken);
  if (signal.aborted || !state.finished) fail('cancelled', 'The check was stopped.');
  const { answer } = state.finished;

  const unmet = obstacles.length > 0 ? obstacles : judge(check.expect, state, timed());
  const { failures, judged } =
    playback || answer === null
      ? { failures: unmet, judged: undefined }
      : await judgeLive(parts, check, state, unmet, order, signal);
  if (failures.length > 0 && !playback) refuseIf(outageIn(state));
  if (state.start.copied_from) await parts.copies.versions.ask('trimCheckCopies').catch(() => {});
  const drifts = playback?.drifts(state) ?? [];
  const steps = stepsOfTasks(state.tasks.values());
  const models = steps.flatMap(({ input }) => (input?.kind === 'model' ? [input.model] : []));
  return {
    verdict: failures.length > 0 ? 'failed' : drifts.length > 0 ? 'changed' : 'passed',
    case: parts.secrets.hide(name),
    run_id,
    models: [...new Set(models)].toSorted(),
    failures: parts.secrets.hide(failures),
    judged,
    drifts,
    tokens: tokensOf(state),
    milliseconds: elapsed(),
    cost: playback ? undefined : usageOfRun(state).total.cost,
  };
}
