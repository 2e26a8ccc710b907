import { expect } from 'vitest';
import { isFinalReply, isRequest } from '../../src-main/domain/messages';
import type { RunEvent } from '../../src-main/protocol/events/events';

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
