// The rules that make every request end. Each looks at how a task stands, not at what just happened, so applying
// them to any prefix of a journal picks up where it stopped.
import { derivedId, replyTo } from '../../../bus/ids';
import { asText, compose, failure, isSuccess, problemOf, refusal } from '../../../domain/messages';
import { problem } from '../../../domain/problem';
import type { RunState } from '../../../domain/run/run-state';
import { type Task, isWithAgent, openSteps } from '../../../domain/run/task';
import { workOf } from '../../../domain/run/work-record';
import type { BodyOf, EventBody, Via } from '../../../protocol/events/events';
import type { StepOutcome } from '../../../protocol/events/step';
import type { Message } from '../../../protocol/hiacp';
import type { Problem } from '../../../protocol/problem';
import { warnOfFailures } from './failures';
import { continueFlow, edgesFor, endWith, hasSay } from './flow';
import { type Caught, guardRequest } from './guards';
import { lapseHolds, wasRedirected } from './holds';
import { settleLimits } from './limits';
import { withTeamNotes } from './notes';
import { checkPermission } from './permissions';
import { typed } from './typed';
import { warnOfUnread } from './unread';
import { standingWarnings } from './warnings';

const MAX_DEATHS = 5;

/** What a feature adds to the rules. They are pure, and hold also where no engine runs, as in the repair of a journal. */
export interface RunRules {
  /** Whether nobody could give the run more, so that a limit ends it, and does not pause it. */
  endsAtLimit?(state: RunState): boolean;
  /** Whether the run must wait for the feature, although all its tasks have ended. A run that is stopping does not. */
  keepsOpen?(state: RunState): boolean;
  /** The events that are still due before the run may end. Asked again until there are none. */
  beforeEnd?(state: RunState): EventBody[];
  /** Lines for the record of the run's work, which later turns are told. */
  workLines?(state: RunState): string[];
  /** Gives the fields that it adds to the run's last event, for later turns. */
  atEnd?(state: RunState, last: BodyOf<'run_finished'>): Partial<BodyOf<'run_finished'>> | false;
}

/** Whether a request that `asker`'s agent sends must be refused. */
export function vetRequest(state: RunState, asker: Task, receiver: string, via: Via): Caught | undefined {
  const forbidden = checkPermission(state, asker.agentId, receiver, via);
  if (forbidden) return { told: forbidden, events: [] };
  return via === 'question' ? undefined : guardRequest(state, asker, receiver);
}

/** Takes an agent's final reply: it goes to the asker, unless an edge has a say first. */
export function conclude(state: RunState, task: Task, given: Message, byEngine?: true): EventBody {
  const reply = withTeamNotes(state, task, typed(state, task, given));
  if (hasSay(state, task, reply)) return { type: 'reply_held', task_id: task.id, reply };
  return { type: 'message', message: reply, via: task.via, by_engine: byEngine };
}

/** Takes a task from its agent as failed. A backup may still save it. */
export function failTask(state: RunState, task: Task, cause: Problem, now: number): EventBody {
  if (!isWithAgent(task)) return endWith(task, failure(cause), now);
  return conclude(state, task, replyTo(task.request, 'final', failure(cause), now), true);
}

/** The events that must follow for this task now. They are recorded, and then this is asked again. */
export function settleTask(state: RunState, task: Task, now: number): EventBody[] {
  const leftOpen = isWithAgent(task) ? [] : closeSteps(task);
  if (leftOpen.length > 0) return leftOpen;
  if (task.reply) return task.via === 'helper' ? dismissHelper(state, task) : [];
  const cause = reasonToCancel(state, task);
  if (cause) return cancel(state, task, cause, now);
  if (task.replyHold) return [];
  if (!isWithAgent(task)) return continueFlow(state, task, now);
  const ending = endByHand(state, task);
  if (ending) return [ending];
  if (task.deaths > 0) return afterDeath(state, task, now);
  const isNew = !task.accepted && task.steps.size === 0 && task.parentStepId !== undefined;
  const refused =
    isNew && task.parent && !wasRedirected(state, task)
      ? vetRequest(state, task.parent, task.agentId, task.via)
      : undefined;
  return refused ? [endWith(task, refusal(refused.told), now), ...refused.events] : [];
}

export function settleRun(state: RunState, features: RunRules[]): EventBody[] {
  const { root, stopping, finished } = state;
  if (finished) return [];
  const lapsed = lapseHolds(state);
  if (lapsed.length > 0) return lapsed;
  if (state.openTasks.size > 0)
    return settleLimits(state, () => features.some((one) => one.endsAtLimit?.(state)));
  if (state.openHolds.size > 0 || (!root?.reply && !stopping)) return [];
  const staying = [...state.helpers].filter(([, helper]) => !helper.left);
  if (staying.length > 0) return staying.map(([agent_id]) => ({ type: 'agent_left', agent_id }));
  if (!stopping && features.some((one) => one.keepsOpen?.(state))) return [];
  const due = [
    ...warnOfFailures(state),
    ...warnOfUnread(state),
    ...features.flatMap((one) => one.beforeEnd?.(state) ?? []),
  ];
  if (due.length > 0) return due;
  const ending = { ...endingOf(state), warnings: standingWarnings(state) };
  const lines = features.flatMap((one) => one.workLines?.(state) ?? []);
  const last: BodyOf<'run_finished'> = {
    type: 'run_finished',
    ...ending,
    work: workOf(state, ending, lines),
  };
  for (const one of features) Object.assign(last, one.atEnd?.(state, last));
  return [last];
}

function endingOf({ root, stopping }: RunState): Pick<BodyOf<'run_finished'>, 'status' | 'answer' | 'error'> {
  // An answer that was given stands, even if requests that nobody waited for had to be stopped.
  if (root?.reply && isSuccess(root.reply))
    return { status: 'completed', answer: asText(root.reply.content.result), error: null };
  const error = stopping?.error ?? (root?.reply && problemOf(root.reply)) ?? null;
  return { status: stopping?.status ?? 'failed', answer: null, error };
}

/** Ends a request that a person answered or dropped. Its agent's edges act on that as on the agent's own reply. */
function endByHand(state: RunState, task: Task): EventBody | undefined {
  const release = state.holds.get(task.id)?.release;
  if (!release?.reply) return undefined;
  const ending = conclude(state, task, release.reply);
  return ending.type === 'message' ? { ...ending, by_hand: release.fate } : ending;
}

function closeSteps(task: Task): EventBody[] {
  return openSteps(task).map(({ id }) => {
    const outcome: StepOutcome =
      id === task.handoff?.parentStepId
        ? { kind: 'result', result: { handed_off_to: task.handoff.agentId } }
        : { kind: 'error', problem: problem('cancelled', 'The task ended before this step did.') };
    return { type: 'step_finished', task_id: task.id, step_id: id, outcome };
  });
}

function dismissHelper(state: RunState, { agentId }: Task): EventBody[] {
  return state.helpers.get(agentId)?.left === false ? [{ type: 'agent_left', agent_id: agentId }] : [];
}

/** A request that was sent without waiting goes on after its sender has answered. All others end with their asker. */
function reasonToCancel(state: RunState, task: Task): Problem | undefined {
  const { parent } = task;
  if (state.stopping) return parent ? problem('cancelled', 'The run was stopped.') : state.stopping.error;
  if (!parent || isWithAgent(parent)) return undefined;
  const own = task.parentStepId !== undefined && task.via !== 'handoff';
  const ending = own ? (parent.held ?? parent.reply) : parent.reply;
  const unwanted =
    (ending && !isSuccess(ending)) || (parent.reply && !isSuccess(parent.reply)) || task.timedOut;
  return unwanted
    ? problem('cancelled', `${state.nameOf(parent.agentId)} no longer needs the answer.`)
    : undefined;
}

function cancel(state: RunState, task: Task, cause: Problem, now: number): EventBody[] {
  const { conversation_id, sender_id, receiver_id } = task.request;
  const message_id = derivedId(task.id, 'cancel');
  const ending = endWith(task, failure(cause), now);
  if (cause.code !== 'cancelled' || state.messageIds.has(message_id)) return [ending];
  const envelope = { message_id, conversation_id, sender_id, receiver_id, in_reply_to: task.id };
  const message = compose(envelope, { performative: 'CANCEL', content: { reason: cause.message } }, now);
  return [{ type: 'message', message, via: task.via, by_engine: true }, ending];
}

function mayHaveWritten({ steps, children }: Task): boolean {
  return [...steps.values()].some(({ effect }) => effect === 'write') || children.some(mayHaveWritten);
}

/** Without a backup, the restarted agent carries on. So it does where a backup, starting over, would write again. */
function afterDeath(state: RunState, task: Task, now: number): EventBody[] {
  const hasBackup = edgesFor(state, task, 'backup').length > 0 && !mayHaveWritten(task);
  if (!hasBackup && task.deaths < MAX_DEATHS) return [];
  const what = hasBackup ? 'is gone' : `ended ${task.deaths} times on this task`;
  const cause = problem('agent_gone', `${state.nameOf(task.agentId)}'s process ${what}.`, {
    retryable: true,
    hint: "See the agent's log.",
  });
  return [failTask(state, task, cause, now)];
}
