// The debugger's rules: which messages are held, and what follows once a person has decided about one. Like all
// rules they read only how the run stands, so a hold outlasts a restart, and a release is carried out exactly once.
import { isFinalReply, isRequest, isSuccess, problemOf } from '../../../domain/messages';
import type { RunState } from '../../../domain/run/run-state';
import { type Hold, type Task, isWithAgent } from '../../../domain/run/task';
import { VIAS } from '../../../domain/team/vias';
import { breakpointKey } from '../../../domain/words/debugger';
import type { Breakpoint } from '../../../protocol/events/debug';
import type { BodyOf, EventBody } from '../../../protocol/events/events';
import { type Message, USER } from '../../../protocol/hiacp';

export type Sending = Omit<BodyOf<'message'>, 'type' | 'by_hand'>;

export function sendingOf({ message, via, task_id, step_id, timeout_seconds, by_engine }: Sending): Sending {
  return { message, via, task_id, step_id, timeout_seconds, by_engine };
}

/** Whether a message is one that agents act on. Acceptances, cancellations and talk with a person are not. */
export function isHoldable({ message, via, by_engine }: Sending): boolean {
  if (via === 'question') return false;
  if (isRequest(message)) return true;
  if (message.in_reply_to === undefined) return message.sender_id !== USER;
  const isCancelled = by_engine && !isSuccess(message) && problemOf(message).code === 'cancelled';
  return isFinalReply(message) && !isCancelled;
}

export function isAtBreakpoint(state: RunState, { message, via, task_id }: Sending): boolean {
  const answered = state.tasks.get(message.in_reply_to ?? '');
  const { sender_id, receiver_id } = answered?.request ?? message;
  const owner = answered ? answered.parent : state.tasks.get(task_id ?? '');
  const [tail, head] = via === 'revise' ? [receiver_id, sender_id] : [sender_id, receiver_id];
  // One request brings a stage the results of all the stages before it, in the name of only one of them.
  const feeds = (from: string): boolean =>
    via === 'next' &&
    (owner?.agentId === from ||
      !!owner?.children.some((stage) => stage.via === via && stage.agentId === from));
  const matches = (point: Breakpoint): boolean => {
    if ('agent' in point) return point.agent === message.sender_id || point.agent === message.receiver_id;
    const isKind = point.kind === undefined || point.kind === VIAS[via].edge;
    return isKind && point.to === head && (point.from === tail || feeds(point.from));
  };
  return state.breakpoints.some(matches);
}

/** Gives the event to record for `body`: itself, or the hold that takes its place. No message is held twice. */
export function intercept(state: RunState, body: EventBody): EventBody {
  const holdsAll = state.pace !== 'running' || state.openHolds.size > 0;
  if (body.type !== 'message' || (!holdsAll && state.breakpoints.length === 0)) return body;
  if (state.stopping || body.by_hand || state.holds.has(body.message.message_id) || !isHoldable(body))
    return body;
  const cause = isAtBreakpoint(state, body) ? 'breakpoint' : holdsAll && 'pause';
  return cause ? { type: 'message_held', ...sendingOf(body), cause } : body;
}

export function released(
  { message_id, sender_id, receiver_id }: Message,
  outcome: Pick<BodyOf<'message_released'>, 'fate' | 'message' | 'reply'>,
): BodyOf<'message_released'> {
  return { type: 'message_released', message_id, sender_id, receiver_id, ...outcome };
}

/** The messages that were released, and are still to be sent. */
export function deliverHolds(state: RunState): EventBody[] {
  return [...state.dueHolds].map(({ held, release }) => ({
    type: 'message',
    ...sendingOf(held),
    message: release?.message ?? held.message,
    by_hand: release?.message && (release.reply ? 'edited' : release.fate),
  }));
}

/** A held message lapses where, had it been sent, it would be cancelled now. */
export function lapseHolds(state: RunState): EventBody[] {
  return [...state.openHolds]
    .filter((hold) => state.stopping || isUnwanted(state, hold))
    .map(({ held }) => released(held.message, { fate: 'lapsed' }));
}

function isUnwanted(state: RunState, { held: { message, via, task_id, step_id } }: Hold): boolean {
  if (message.in_reply_to !== undefined) return state.tasks.get(message.in_reply_to)?.reply !== undefined;
  const owner = state.tasks.get(task_id ?? '');
  if (!owner || !isRequest(message)) return false;
  if (via === 'handoff') return !isWithAgent(owner);
  return [owner.reply, step_id === undefined ? undefined : owner.held].some(
    (ending) => ending && !isSuccess(ending),
  );
}

/** A person chose this request's receiver, so it needs no edge. */
export function wasRedirected(state: RunState, task: Task): boolean {
  return state.holds.get(task.id)?.release?.fate === 'redirected';
}

/** Nothing, where the run has these already or the caller names none. */
export function setBreakpoints(state: RunState, breakpoints: Breakpoint[] | undefined): EventBody[] {
  const keys = (points: Breakpoint[]): string => points.map(breakpointKey).toSorted().join();
  return !breakpoints || keys(breakpoints) === keys(state.breakpoints)
    ? []
    : [{ type: 'breakpoints_set', breakpoints }];
}
