import { setTimeout as sleep } from 'node:timers/promises';
import { CHECK_CHAT } from '../../../domain/checks';
import { ProblemError, fail } from '../../../domain/problem';
import type { RunState } from '../../../domain/run/run-state';
import type { ParsedInput } from '../../../protocol/api';
import type { Check, Trial } from '../../../protocol/team/checks';
import type { Team } from '../../../protocol/team/team';
import type { Context } from '../../feature';
import { newId, startRun } from '../../runs/commands';
import { steeringCommands } from '../../runs/steering';
import { judge, judgeBudget, tokensOf } from './expectations';
import type { Playback } from './playback';

const POLL_MS = 20;

/** Every agent on one model of the team's server, and otherwise as it is set. */
function onModel(team: Team, name: string): Team {
  const agents = team.agents.map((agent) => {
    const {
      provider: _p,
      name: _n,
      base_url: _b,
      pool: _l,
      api_key: _k,
      price: _c,
      ...model
    } = agent.model ?? {};
    return { ...agent, model };
  });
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

/** Runs a check once, as any run is made, and judges it. A run that has overspent is stopped there. */
export async function runTrial(
  context: Context,
  check: Check,
  { team_path, model, allow }: ParsedInput<'check.run'>,
  signal: AbortSignal,
  playback?: Playback,
): Promise<Trial> {
  const run = await startRun(
    context,
    {
      team_path,
      prompt: check.input,
      to: check.to,
      inputs: check.inputs,
      allow,
      chat_id: CHECK_CHAT + newId(),
    },
    { playback, copied: !playback, adapt: model === undefined ? undefined : (team) => onModel(team, model) },
  );
  const { id: run_id, state } = run;
  const elapsed = (): number => (state.finished?.at ?? Date.now()) - state.start.at;
  // A recording plays at its own speed, which says nothing of the model's.
  const timed = (): number => (playback ? 0 : elapsed());
  const answers = [...(check.answers ?? [])];
  let obstacles: string[] = [];

  while (context.runtime.owned(run_id) === run) {
    if (!state.stopping && !state.finished) {
      obstacles = obstacleIn(state, check, timed(), answers.length);
      const [question] = state.openQuestions();
      if (signal.aborted || obstacles.length > 0) await steeringCommands['run.stop'](context, { run_id });
      else if (question) {
        const text = answers.shift() ?? '';
        await steeringCommands['run.answer'](context, { run_id, request_id: question.id, text });
      }
    }
    await sleep(POLL_MS);
  }
  if (state.start.copied_from) await context.versions.ask('trimCheckCopies', null).catch(() => {});
  if (run.broken) throw new ProblemError(run.broken);
  if (signal.aborted || !state.finished) fail('cancelled', 'The check was stopped.');

  const failures = obstacles.length > 0 ? obstacles : judge(check.expect, state, timed());
  const drifts = playback?.drifts(state) ?? [];
  const models = [...state.tasks.values()]
    .flatMap(({ steps }) => [...steps.values()])
    .flatMap(({ input }) => (input?.kind === 'model' ? [input.model] : []));
  return {
    verdict: failures.length > 0 ? 'failed' : drifts.length > 0 ? 'changed' : 'passed',
    run_id,
    models: [...new Set(models)].toSorted(),
    failures,
    drifts,
    tokens: tokensOf(state),
    milliseconds: elapsed(),
  };
}
