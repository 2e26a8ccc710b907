import { expect } from 'vitest';
import { isFinalReply, isRequest } from '../../src-main/domain/messages';
import { RunState } from '../../src-main/domain/run/run-state';
import { usageOfRun } from '../../src-main/domain/run/usage';
import type { RunEvent } from '../../src-main/protocol/events/events';
import { addEvent } from '../../src-main/trace/fold';
import { Kind, Outline } from '../../src-main/trace/outline';

export const messagesIn = (events: RunEvent[]) =>
  events.flatMap((event) => (event.type === 'message' ? [event.message] : []));

/** The run's messages as `sender PERFORMATIVE receiver`, without the acceptances. */
export const talkIn = (events: RunEvent[]) =>
  messagesIn(events)
    .filter(({ performative }) => performative !== 'ACCEPT')
    .map((message) => `${message.sender_id} ${message.performative} ${message.receiver_id}`);

export function expectEveryRequestEndedOnce(events: RunEvent[]) {
  const messages = messagesIn(events);
  const ids = messages.map(({ message_id }) => message_id);
  expect(new Set(ids).size).toBe(ids.length);
  const ended = messages.filter(isFinalReply).map(({ in_reply_to }) => in_reply_to);
  expect(ended.toSorted()).toEqual(
    messages
      .filter(isRequest)
      .map(({ message_id }) => message_id)
      .toSorted(),
  );
  expect(events.filter(({ type }) => type === 'run_finished')).toEqual([events.at(-1)]);
}

/** The timeline's outline has the same tasks, steps, ends, holds and usage as `RunState`. */
export function expectFoldsAgree(events: RunEvent[]) {
  const state = RunState.from(events);
  const outline = new Outline();
  for (const event of events) addEvent(outline, event);
  const steps = outline.where((seq) => outline.kind(seq) === Kind.model || outline.kind(seq) === Kind.tool);
  const parentOf = (seq: number) => outline.get('task', outline.get('parent', seq));
  expect({
    tasks: [...outline.data.ids.tasks].map(([id, seq]) => [id, seq, parentOf(seq), outline.get('end', seq)]),
    steps: steps.map((seq) => [seq, outline.get('task', seq), outline.get('end', seq) > 0]),
    holds: [...outline.data.ids.holds.keys()],
    calls: Object.fromEntries([...outline.data.usage].map(([id, { calls }]) => [id, calls])),
  }).toEqual({
    tasks: [...state.tasks.values()].map((task) => [
      task.id,
      task.seq,
      task.parent?.seq ?? 0,
      task.replySeq ?? 0,
    ]),
    steps: [...state.tasks.values()]
      .flatMap((task) =>
        [...task.steps.values()].map((step) => [step.seq, task.seq, Boolean(step.outcome)] as const),
      )
      .toSorted(([a], [b]) => a - b),
    holds: [...state.openHolds].map(({ held }) => held.message.message_id),
    calls: Object.fromEntries(usageOfRun(state).agents.map(([id, { calls }]) => [id, calls])),
  });
}
