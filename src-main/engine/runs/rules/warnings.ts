// Which of a run's warnings stand against its result. The journal keeps them all, also those that later work mended.
import type { RunState } from '../../../domain/run/run-state';
import type { Task } from '../../../domain/run/task';
import { RUN_TEST, isVerifyStep } from '../../../domain/run/verify';
import { VIAS } from '../../../domain/team/vias';
import type { EventOf } from '../../../protocol/events/events';
import type { Problem } from '../../../protocol/problem';
import { succeeded, unverifiedTasks } from './failures';

/** These speak of one reply, and fall with it. */
const ABOUT_A_REPLY = [
  'reply_cut',
  'no_own_answer',
  'verify_failed',
  'tests_failed',
  'unsupported_claim',
  'not_approved',
];

function wasReplaced({ task_id, problem, seq }: EventOf<'warning'>, state: RunState): boolean {
  const replaces = (task: Task | undefined, after: number): boolean =>
    task?.children.some(
      (one) => (one.via === 'revise' || one.via === 'backup') && one.seq > after && succeeded(one),
    ) ?? false;
  let task = state.tasks.get(task_id);
  // A reviewer that never approved has not seen the revision that another one asked for.
  if (problem.code !== 'not_approved' && replaces(task, seq)) return true;
  for (; task && VIAS[task.via].result !== 'informs'; task = task.parent)
    if (replaces(task.parent, task.seq)) return true;
  return false;
}

/** Whether the agent has since ended a task in which its `verify` command passed. */
function passedLater({ agent_id, seq }: EventOf<'warning'>, state: RunState): boolean {
  const failed = unverifiedTasks(state);
  return [...state.tasks.values()].some(
    (task) =>
      task.agentId === agent_id &&
      task.seq > seq &&
      succeeded(task) &&
      !failed.has(task.id) &&
      [...task.steps.values()].some(isVerifyStep),
  );
}

/** Whether anybody has since run the tests, and they passed. */
function testsPassedLater({ seq }: EventOf<'warning'>, state: RunState): boolean {
  return [...state.tasks.values()].some(({ steps }) =>
    [...steps.values()].some(
      ({ input, outcome, ...step }) =>
        step.seq > seq &&
        input?.kind === 'tool' &&
        input.name === RUN_TEST &&
        outcome?.kind === 'result' &&
        Object(outcome.result).passed === true,
    ),
  );
}

function stands(warning: EventOf<'warning'>, state: RunState): boolean {
  const { code } = warning.problem;
  const task = state.tasks.get(warning.task_id);
  if (code === 'agent_offline') return !task || !succeeded(task);
  if (code === 'verify_failed' && passedLater(warning, state)) return false;
  if (code === 'tests_failed' && testsPassedLater(warning, state)) return false;
  return !ABOUT_A_REPLY.includes(code) || !wasReplaced(warning, state);
}

/** Oldest first, and each text once. */
export function standingWarnings(state: RunState): Problem[] {
  if (state.finished?.warnings) return state.finished.warnings;
  const standing = [...state.warnings.values()].filter((warning) => stands(warning, state));
  return [...new Map(standing.map(({ problem }) => [problem.message, problem])).values()];
}
