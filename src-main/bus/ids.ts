import { createHash, randomBytes } from 'node:crypto';
import { compose } from '../domain/messages';
import type { Body, Message } from '../protocol/hiacp';

/** An id that follows from its parts, so that whoever repeats a step after a restart repeats its id. */
export function derivedId(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16);
}

/** A reply to `request`. Each `purpose` has one id, so a request cannot get two final replies. */
export function replyTo(request: Message, purpose: 'accept' | 'final', body: Body, now: number): Message {
  const envelope = {
    message_id: derivedId(request.message_id, purpose),
    conversation_id: request.conversation_id,
    sender_id: request.receiver_id,
    receiver_id: request.sender_id,
    in_reply_to: request.message_id,
  };
  return compose(envelope, body, now);
}

export const newId = (): string => randomBytes(6).toString('hex');
