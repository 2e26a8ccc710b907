// Where a fork cuts a run, and the events that it adds there. The rules do the rest, as after a crash.
import { fail } from '../../../domain/problem';
import { isStepEvent } from '../../../domain/run/meaning';
import type { RunState } from '../../../domain/run/run-state';
import type { Hold } from '../../../domain/run/task';
import type { Breakpoint, Intervention } from '../../../protocol/events/debug';
import type { BodyOf, EventBody, RunEvent } from '../../../protocol/events/events';
import { USER } from '../../../protocol/hiacp';
import { backgroundKey, stepKey } from '../../../workspace/versions/steps';
import { type Sending, isHoldable, released, sendingOf } from '../../runs/rules/holds';
import { UNCHANGED, intervene } from '../debugger/intervene';

type Release = BodyOf<'message_released'>;

export interface ForkPoint {
  /** The last event that is reused. */
  kept: number;
  /** The message that the fork begins by sending. */
  sending?: Sending;
  /** The event that the person chose, or the one that stands for it. */
  event: RunEvent;
}

function stepOf(event: RunEvent): string | undefined {
  const at = event.type === 'approval_requested' ? event.approval : isStepEvent(event) ? event : undefined;
  return at && stepKey(at.task_id, at.step_id);
}

/** A decision stands for what it was about. */
function subjectOf(chosen: RunEvent, events: RunEvent[]): RunEvent {
  const isSubject = (event: RunEvent): boolean =>
    chosen.type === 'approval_resolved'
      ? event.type === 'approval_requested' && event.approval.approval_id === chosen.approval_id
      : chosen.type === 'message_released' &&
        event.type === 'message_held' &&
        event.message.message_id === chosen.message_id;
  return events.find(isSubject) ?? chosen;
}

/**
 * A message is sent again, and a step is made again. After any other event, the fork goes on. `events` are the
 * run's, at least up to `seq`.
 */
export function forkPoint(events: RunEvent[], seq: number): ForkPoint {
  const chosen =
    events[seq - 1] ?? fail('not_found', `The run has no event ${seq}. Its last is ${events.length}.`);
  const event = subjectOf(chosen, events);
  // A fork that took over the end of a run could only end in the same way.
  const end = events.find(({ type }) => type === 'run_stopping' || type === 'run_finished');
  if (end && end.seq <= event.seq) return { kept: end.seq - 1, event: end };
  if (event.type === 'message_held') return { kept: event.seq, sending: sendingOf(event), event };
  if (event.type === 'message' && (isHoldable(event) || isAnswer(event)))
    return { kept: event.seq - 1, sending: sendingOf(event), event };
  const step = stepOf(event);
  const first = step === undefined ? undefined : events.find((one) => stepOf(one) === step);
  return { kept: first ? first.seq - 1 : event.seq, event };
}

/** Where a fork cuts the run's files: after these steps, each as `task/step`, and at this time. */
export interface Cut {
  finished: string[];
  at?: number;
}

export function cutAfter(events: RunEvent[], kept: number): Cut {
  const finished = events.slice(0, kept).flatMap((event) => {
    if (event.type === 'command_ended') return backgroundKey(stepKey(event.task_id, event.step_id));
    return event.type === 'step_finished' ? (stepOf(event) ?? []) : [];
  });
  return { finished, at: (events[kept] ?? events[kept - 1])?.at };
}

/** What the user said in mid-run, or answered to a question. No breakpoint holds these, but a fork can change them. */
function isAnswer({ message }: Sending): boolean {
  return message.sender_id === USER && message.performative === 'INFORM';
}

interface ForkWishes {
  run_id: string;
  changes: string[];
  intervention?: Intervention;
  breakpoints?: Breakpoint[];
}

/** The fork's first events of its own. `state` is the run as it stood at the cut. */
export function forkEvents(
  state: RunState,
  { sending, event }: ForkPoint,
  { run_id, changes, intervention = UNCHANGED, breakpoints = [] }: ForkWishes,
  now: number,
): EventBody[] {
  const events: EventBody[] = [{ type: 'run_forked', run_id, changes }];
  if (breakpoints.length > 0) events.push({ type: 'breakpoints_set', breakpoints });
  for (const { held } of state.openHolds) {
    if (held.message.message_id !== sending?.message.message_id)
      events.push(released(held.message, { fate: 'passed' }));
  }
  if (!sending) {
    if (intervention === UNCHANGED) return events;
    fail('bad_input', `Event ${event.seq} is not a message that can be changed.`, {
      hint: 'Choose a request, a reply or a broadcast.',
    });
  }
  const release = intervene(state, sending.message, intervention, now);
  const hold = state.holds.get(release.message_id);
  if (!hold) {
    const by_hand = event.type === 'message' ? event.by_hand : undefined;
    return release.fate === 'passed'
      ? [...events, { type: 'message', ...sending, by_hand }]
      : [...events, { type: 'message_held', ...sending, cause: 'fork' }, release];
  }
  return [...events, onTopOf(hold, release)];
}

/** Where the message was released before the cut, what was changed in it then stays, but no answer given for it. */
function onTopOf({ held, release: earlier }: Hold, release: Release): Release {
  if (!earlier?.message || (release.fate === 'dropped' && !release.reply)) return release;
  const message = release.message ?? earlier.message;
  if (release.reply || release.fate === 'answered') return { ...release, message };
  if (message.receiver_id !== held.message.receiver_id) return { ...release, message, fate: 'redirected' };
  return { ...release, message, fate: release.fate === 'passed' && !earlier.reply ? earlier.fate : 'edited' };
}
