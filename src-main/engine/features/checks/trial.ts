import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { newId } from '../../../bus/ids';
import { CHECK_CHAT } from '../../../domain/checks';
import { fail, refuseIf } from '../../../domain/problem';
import type { RunState } from '../../../domain/run/run-state';
import type { ParsedInput } from '../../../protocol/api';
import type { Check, Trial } from '../../../protocol/team/checks';
import type { Team } from '../../../protocol/team/team';
import { realPath } from '../../teams/teams';
import { copyOrder } from '../changes/places';
import { judge, judgeBudget, tokensOf } from './expectations';
import type { Parts } from './parts';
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
  parts: Parts,
  check: Check,
  { team_path, model, allow }: ParsedInput<'check.run'>,
  signal: AbortSignal,
  playback?: Playback,
): Promise<Trial> {
  const folder = check.workspace && resolve(dirname(realPath(team_path)), check.workspace);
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
      playback,
      around: playback ? undefined : (id, place, begin) => parts.copies.within(id, copyOrder(place), begin),
      adapt: model === undefined ? undefined : (team) => onModel(team, model),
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
      if (signal.aborted || obstacles.length > 0) await parts.steering.stop({ run_id });
      else if (question) {
        const text = answers.shift() ?? '';
        await parts.steering.answer({ run_id, request_id: question.id, text });
      }
    }
    await sleep(POLL_MS);
  }
  if (state.start.copied_from) await parts.copies.versions.ask('trimCheckCopies').catch(() => {});
  refuseIf(run.broken);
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
