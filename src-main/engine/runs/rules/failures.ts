// Requests that failed and were not made good, and required teammates that gave no answer.
import { isSuccess, problemOf, textOf } from '../../../domain/messages';
import { problem } from '../../../domain/problem';
import { isItem } from '../../../domain/run/output';
import type { RunState } from '../../../domain/run/run-state';
import { outerStepOf } from '../../../domain/run/step-ids';
import { type Task, chainOf, ownReplyOf } from '../../../domain/run/task';
import { VIAS } from '../../../domain/team/vias';
import { clipped } from '../../../domain/words/figures';
import type { BodyOf } from '../../../protocol/events/events';
import type { Problem } from '../../../protocol/problem';

type Warning = BodyOf<'warning'>;

/** The engine refused these requests, so their receivers never saw them. */
const REFUSED_BY_RULE = ['cycle', 'limit_reached', 'not_permitted'];

/** Only an agent that does the whole of a task must ask its required teammates. */
const isWhole = ({ via }: Task): boolean => VIAS[via].isWork && VIAS[via].result !== 'revises';

export function succeeded({ reply }: Task): boolean {
  return reply !== undefined && isSuccess(reply);
}

function causeOf({ reply, timedOut }: Task): string {
  return !reply || (timedOut && problemOf(reply).code === 'cancelled')
    ? 'It did not answer in time.'
    : clipped(textOf(reply), 300);
}

function hasFailed(task: Task): boolean {
  const { reply, timedOut, via, children } = task;
  // An item's failure is warned of as its list is gathered.
  if (VIAS[via].failedAs === null || succeeded(task) || isItem(task.request)) return false;
  if (!reply || problemOf(reply).code === 'cancelled') return timedOut;
  if (reply.performative === 'REFUSE' && REFUSED_BY_RULE.includes(problemOf(reply).code)) return false;
  // The stage that failed is named in its place.
  return !children.some((child) => child.via === 'next' && !succeeded(child) && !isItem(child.request));
}

/** Whether a backup has done the work again that this task was a part of. */
function wasRedone(task: Task): boolean {
  return chainOf(task).some(({ parent, seq }) =>
    parent?.children.some((other) => other.via === 'backup' && other.seq > seq && succeeded(other)),
  );
}

/** Each helper serves one request, so helpers are told apart by what they were asked. */
function receiverOf({ via, agentId, request }: Task): string {
  return via === 'helper' ? `${request.sender_id}\n${textOf(request)}` : agentId;
}

/** Those of the tasks that failed, where no later request among them to the same receiver succeeded. */
function failuresAmong(tasks: Task[]): Task[] {
  const lastSuccess = new Map(tasks.filter(succeeded).map((task) => [receiverOf(task), task.seq]));
  return tasks.filter(
    (task) => hasFailed(task) && (lastSuccess.get(receiverOf(task)) ?? 0) < (task.replySeq ?? task.seq + 1),
  );
}

function failureOf(state: RunState, task: Task, count: number): Problem {
  const times = count > 1 ? ` ${count} times` : '';
  const who = `${VIAS[task.via].failedAs ?? ''}${state.nameOf(task.agentId)}`;
  const hint = task.reply && problemOf(task.reply).hint;
  return problem('teammate_failed', `${who} failed${times}: ${causeOf(task)}`, hint ? { hint } : {});
}

/** One for each agent, about its last failure. */
function failureWarnings(state: RunState, failures: Task[]): Warning[] {
  const byAgent = new Map<string, [last: Task, count: number]>();
  for (const task of failures) byAgent.set(task.agentId, [task, (byAgent.get(task.agentId)?.[1] ?? 0) + 1]);
  return [...byAgent].map(([agent_id, [task, count]]) => ({
    type: 'warning',
    agent_id,
    task_id: task.id,
    key: `failed ${agent_id}`,
    problem: failureOf(state, task, count),
  }));
}

/** The required teammates that an answer had to do without, each with the requests that it was sent. */
function unheardBy(state: RunState, task: Task): [string, Task[]][] {
  const required = state.edgesFrom(task.agentId, 'delegate').filter((edge) => edge.required);
  if (required.length === 0) return [];
  const revisions = task.children.filter(({ via }) => via === 'revise');
  const sent = [task, ...revisions]
    .flatMap(({ children }) => children)
    .filter(({ via }) => via === 'delegate' || via === 'vote');
  const hadToAsk =
    isWhole(task) &&
    task.request.performative === 'DELEGATE_TASK' &&
    [...task.steps.values()].some(({ id, input }) => input?.kind === 'model' && !outerStepOf(id));
  return [...new Set(required.map(({ to }) => to))].flatMap((id): [string, Task[]][] => {
    const requests = sent.filter(({ agentId }) => agentId === id);
    const mayAnswer = requests.some((one) => succeeded(one) || (!one.reply && !one.timedOut));
    return mayAnswer || (requests.length === 0 && !hadToAsk) ? [] : [[id, requests]];
  });
}

function warningsFor(state: RunState, answered: Task[], requests: Task[]): Warning[] {
  const named = new Set<Task>();
  const unheard = answered.flatMap((task) =>
    unheardBy(state, task).map(([id, sent]): Warning => {
      for (const one of sent) named.add(one);
      const last = sent.at(-1);
      const why = last ? `gave no answer. ${causeOf(last)}` : 'was never asked.';
      const text = `${state.nameOf(task.agentId)} answered without ${state.nameOf(id)}, who is required but ${why}`;
      return {
        type: 'warning',
        agent_id: task.agentId,
        task_id: task.id,
        key: `${task.agentId} required ${task.id} ${id}`,
        problem: problem('required_unanswered', text),
      };
    }),
  );
  const failures = failuresAmong(requests).filter((task) => !named.has(task) && !wasRedone(task));
  return [...unheard, ...failureWarnings(state, failures)];
}

/** What the asker must know of the requests behind an answer that `task`'s agent is giving now. */
export function gapsBehind(state: RunState, task: Task): string[] {
  return warningsFor(state, [task], task.children).map((warning) => warning.problem.message);
}

/** The ids of the tasks whose `verify` command never passed. */
export const unverifiedTasks = ({ warnings }: RunState): Set<string> =>
  new Set([...warnings.values()].flatMap((one) => (one.problem.code === 'verify_failed' ? one.task_id : [])));

/** For a run that is about to end, since until then a failure can still be made good. */
export function warnOfFailures(state: RunState): Warning[] {
  const tasks = [...state.tasks.values()];
  const answered = tasks.filter((task) => {
    const own = ownReplyOf(task);
    return own && isSuccess(own) && task.via !== 'revise' && !wasRedone(task);
  });
  const unverified = unverifiedTasks(state);
  // A task that failed its `verify` command has been warned of.
  const unwarned = tasks.filter((task) => succeeded(task) || !unverified.has(task.id));
  return warningsFor(state, answered, unwarned).filter(({ key }) => !state.warnings.has(key));
}
