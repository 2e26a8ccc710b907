// The limits that a run can be given more of. One that is met stops new work, and leaves every task open.
//
// After `limit_reached` the engine lets go of the run once nothing is under way. `limits_raised` is recorded as it is
// resumed, so going on is ordinary recovery.
import { problem } from '../../../domain/problem';
import type { RunState } from '../../../domain/run/run-state';
import { outerStepOf } from '../../../domain/run/step-ids';
import type { Task } from '../../../domain/run/task';
import { dollars } from '../../../domain/run/usage';
import { limitsOf } from '../../../domain/team/agents';
import { counted } from '../../../domain/words/figures';
import type { Allowance, EventBody, RunLimit } from '../../../protocol/events/events';
import { USER } from '../../../protocol/hiacp';
import { stopRun } from './guards';

function settingOf(state: RunState, limit: RunLimit): number {
  return limitsOf(state.start.team)[limit] ?? Infinity;
}

/** `task` is for `max_rounds` only. */
function allowedBy(state: RunState, limit: RunLimit, task?: Task): number {
  const raised = state.allowances.findLast((one) => one.limit === limit && one.task_id === task?.id);
  return Math.max(settingOf(state, limit), raised?.to ?? 0);
}

/**
 * A round is the model calls that lead to one set of tool calls, or to an answer. Failed tries, a compaction and a
 * skill's own calls make none. `open` says that the last round may still make model calls.
 */
function roundsOf(state: RunState, task: Task): { used: number; open: boolean } {
  let [used, open] = [0, false];
  for (const { id, input, outcome } of task.steps.values()) {
    if (outerStepOf(id)) continue;
    if (input?.kind === 'tool' && (input.skill || !input.by_engine)) open = false;
    else if (outcome?.kind === 'reply' && !open) [used, open] = [used + 1, true];
  }
  // Each message that the user adds must be read before the answer, so it brings a round of its own.
  const added = state.inboxes.get(task.agentId)?.filter(({ sender_id }) => sender_id === USER).length ?? 0;
  return { used: used - added, open };
}

function reached(limit: RunLimit, message: string): EventBody {
  const hint = `Raise limits.${limit} in the team if its runs often need more.`;
  return { type: 'limit_reached', limit, problem: problem('limit_reached', message, { hint }) };
}

function runReached(limit: RunLimit, amount: string): EventBody {
  return reached(limit, `The run reached its limit of ${amount}.`);
}

/** The limit that forbids this model call, if any. */
export function checkModelCall(state: RunState, task: Task, stepId: string): EventBody | undefined {
  const [tokens, cost] = [allowedBy(state, 'max_tokens'), allowedBy(state, 'max_cost')];
  if (state.cost >= cost) return runReached('max_cost', `${dollars(cost)} of model use`);
  if (state.inputTokens + state.outputTokens >= tokens)
    return runReached('max_tokens', counted(tokens, 'token'));
  if (outerStepOf(stepId)) return undefined;
  const { used, open } = roundsOf(state, task);
  const rounds = allowedBy(state, 'max_rounds', task);
  if (open || used < rounds) return undefined;
  const name = state.nameOf(task.agentId);
  return reached('max_rounds', `${name} used all ${rounds} of its rounds on one task without answering.`);
}

export function checkSeconds(state: RunState, worked: number): EventBody | undefined {
  const seconds = allowedBy(state, 'max_seconds');
  return worked > seconds ? runReached('max_seconds', `${counted(seconds, 'second')} of work`) : undefined;
}

/** For a run that has open tasks. */
export function settleLimits(state: RunState, endsAtLimit: () => boolean): EventBody[] {
  if (state.stopping) return [];
  // An answer that was given does not wait for requests that nobody waits for.
  if (state.limit) return state.root?.reply || endsAtLimit() ? [stopRun(state.limit.problem)] : [];
  const messages = allowedBy(state, 'max_messages');
  return state.messageIds.size > messages ? [runReached('max_messages', counted(messages, 'message'))] : [];
}

/** As much again of each limit that is used up, counted from where the run stands. */
export function raiseLimits(state: RunState): EventBody {
  const raise = (limit: RunLimit, used: number, task?: Task): Allowance[] =>
    used >= allowedBy(state, limit, task)
      ? [{ limit, task_id: task?.id, to: used + settingOf(state, limit) }]
      : [];
  const allowances = [
    ...raise('max_tokens', state.inputTokens + state.outputTokens),
    ...raise('max_cost', state.cost),
    ...raise('max_messages', state.messageIds.size),
    ...raise('max_seconds', state.limit?.limit === 'max_seconds' ? allowedBy(state, 'max_seconds') : 0),
    ...[...state.openTasks].flatMap((task) => raise('max_rounds', roundsOf(state, task).used, task)),
  ];
  return { type: 'limits_raised', allowances };
}

/** For a model call that came without a cost. */
export function warnOfNoPrice(state: RunState, task: Task, model: string): EventBody[] {
  const key = `no price ${model}`;
  if (settingOf(state, 'max_cost') === Infinity || state.warnings.has(key)) return [];
  const cause = problem(
    'no_price',
    `The model ${model} has no price, so limits.max_cost does not bound it.`,
    {
      hint: "Set the model's price, to 0 if it is free.",
    },
  );
  return [{ type: 'warning', agent_id: task.agentId, task_id: task.id, key, problem: cause }];
}
