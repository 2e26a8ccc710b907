import { asText, isRequest } from '../../../domain/messages';
import { RunState, membersOf } from '../../../domain/run/run-state';
import type { Preview } from '../../../protocol/events/approval';
import type { EventOf, RunEvent } from '../../../protocol/events/events';
import { MAX } from '../../../protocol/limits';
import type { ForkPreview, SideEffect } from '../../../protocol/views/fork';
import { stepKey } from '../../../workspace/versions/steps';
import { type Cut, type ForkPoint, cutAfter, forkPoint } from './point';

const TITLE_CHARS = 200;
const PLACES: SideEffect['place'][] = ['later', 'unfinished', 'reused'];

/** The model calls that had ended by event `seq`. */
export function reusedBy(events: RunEvent[], seq: number): ForkPreview['reused'] {
  const reused = { calls: 0, tokens: 0 };
  for (const event of events.slice(0, seq)) {
    if (event.type !== 'step_finished' || event.outcome.kind !== 'reply') continue;
    reused.calls += 1;
    reused.tokens += event.outcome.reply.input_tokens + event.outcome.reply.output_tokens;
  }
  return reused;
}

function describePoint({ kept, sending, event }: ForkPoint, state: RunState): string {
  if (sending) {
    const { sender_id, receiver_id, in_reply_to } = sending.message;
    const what = isRequest(sending.message) ? 'request' : in_reply_to === undefined ? 'message' : 'reply';
    return `the ${what} from ${state.nameOf(sender_id)} to ${state.nameOf(receiver_id)}`;
  }
  if (event.type === 'run_stopping' || event.type === 'run_finished')
    return 'the moment before the run ended';
  const at = event.type === 'approval_requested' ? event.approval : event;
  const task = 'step_id' in at && kept < event.seq ? state.tasks.get(at.task_id ?? '') : undefined;
  if (!task || !('step_id' in at)) return kept === 1 ? 'the start' : `event ${kept}`;
  const input = task.steps.get(at.step_id ?? '')?.input;
  return `${state.nameOf(task.agentId)}'s ${input?.kind === 'tool' ? `call of ${input.name}` : 'model call'}`;
}

/** A command's title does not say which command it is. */
function titleOf({ title, format, body }: Preview): string {
  return format === 'command' ? `${title}: ${body}` : title;
}

/** Every skill call of the run that was let change something, placed before or after the cut. */
function sideEffects(events: RunEvent[], state: RunState, kept: number): SideEffect[] {
  const calls = new Map<string, { started: EventOf<'effect_started'>; place: SideEffect['place'] }>();
  for (const event of events) {
    if (event.type !== 'effect_started' && event.type !== 'step_finished') continue;
    const key = stepKey(event.task_id, event.step_id);
    const call = calls.get(key);
    if (event.type === 'step_finished') {
      if (call && event.seq <= kept) call.place = 'reused';
    } else if (event.effect !== 'read' && !call) {
      calls.set(key, { started: event, place: event.seq > kept ? 'later' : 'unfinished' });
    }
  }
  const effects = [...calls.values()].flatMap(({ started, place }) => {
    const task = state.tasks.get(started.task_id);
    const { input, approval } = task?.steps.get(started.step_id) ?? {};
    if (!task || input?.kind !== 'tool') return [];
    const title = approval ? titleOf(approval.preview) : `${input.name} ${asText(input.arguments)}`;
    return {
      agent: state.nameOf(task.agentId),
      skill: input.name,
      title: title.slice(0, TITLE_CHARS),
      place,
    };
  });
  return effects.toSorted((a, b) => PLACES.indexOf(a.place) - PLACES.indexOf(b.place));
}

/** The part of a preview that follows from the run's events. */
export function previewFork(
  events: RunEvent[],
  seq: number,
): Omit<ForkPreview, 'changes' | 'reshaped' | 'files'> & { cut: Cut } {
  const point = forkPoint(events, seq);
  const state = RunState.from(events);
  const effects = sideEffects(events, state, point.kept);
  return {
    point: describePoint(point, state),
    cut: cutAfter(events, point.kept),
    message: point.sending?.message,
    agents: membersOf(state),
    reused: reusedBy(events, point.kept),
    effects: effects.slice(0, MAX.listedEffects),
    more_effects: Math.max(0, effects.length - MAX.listedEffects),
  };
}
