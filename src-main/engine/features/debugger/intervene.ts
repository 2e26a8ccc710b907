// Turns what a person wants done with a message into the event that records it. Nothing is recorded if it throws.
import { isDeepStrictEqual } from 'node:util';
import { checkDepth } from '../../../bus/frames';
import { replyTo } from '../../../bus/ids';
import { MAIN_FIELD, asText, contentTypeOf, failure, inform, isRequest } from '../../../domain/messages';
import { resolveAgent } from '../../../domain/names';
import { fail, problem, valueOf } from '../../../domain/problem';
import { editableText, withText } from '../../../domain/run/message-edit';
import { type RunState, membersOf } from '../../../domain/run/run-state';
import type { Intervention } from '../../../protocol/events/debug';
import type { BodyOf } from '../../../protocol/events/events';
import type { Message } from '../../../protocol/hiacp';
import { MAX } from '../../../protocol/limits';
import { released } from '../../runs/rules/holds';

type Send = Extract<Intervention, { action: 'send' }>;

export const UNCHANGED: Intervention = { action: 'send' };

function edited(message: Message, { text, content }: Send): Message {
  const { performative } = message;
  if (text !== undefined && content) fail('bad_input', 'Give the new text or the new content, not both.');
  if (text !== undefined && performative === 'REQUEST')
    fail('bad_input', 'A REQUEST has a skill and parameters, and no text. Edit its content as JSON.');
  if (text !== undefined) return text === editableText(message) ? message : withText(message, text);
  if (!content) return message;
  checkDepth(content);
  if (asText(content).length > MAX.resultChars)
    fail('too_large', `A message's content may have at most ${MAX.resultChars} characters.`);
  // As the journal will give it back, so that the run goes the same way after a restart.
  if (isDeepStrictEqual(content, JSON.parse(asText(message.content)))) return message;
  const field = MAIN_FIELD[performative];
  if (field && content[field] === undefined)
    fail('bad_input', `The content of this ${performative} needs a "${field}" field.`);
  const content_type = performative === 'INFORM' ? contentTypeOf(content.result) : message.content_type;
  return { ...message, content, content_type };
}

function receiverFor(state: RunState, message: Message, to: string | undefined): string {
  if (to === undefined || to === message.receiver_id) return message.receiver_id;
  if (message.in_reply_to !== undefined)
    fail('bad_input', 'A reply can only go to whoever asked.', {
      hint: 'Send the request elsewhere instead.',
    });
  const { id } = valueOf(resolveAgent(to, membersOf(state)));
  if (id === message.sender_id)
    fail('bad_input', `${state.nameOf(message.sender_id)} sent this message. Choose another agent.`);
  return id;
}

export function intervene(
  state: RunState,
  message: Message,
  wish: Intervention,
  now: number,
): BodyOf<'message_released'> {
  if (wish.action === 'send') {
    const changed = edited(message, wish);
    const receiver_id = receiverFor(state, message, wish.to);
    if (receiver_id !== message.receiver_id)
      return released(message, { fate: 'redirected', message: { ...changed, receiver_id } });
    return released(message, changed === message ? { fate: 'passed' } : { fate: 'edited', message: changed });
  }
  const fate = wish.action === 'answer' ? 'answered' : 'dropped';
  const what = isRequest(message) ? 'request' : 'reply';
  // Whoever asked must hear something, so a dropped request or reply becomes a failure.
  const body =
    wish.action === 'answer'
      ? inform(wish.text)
      : failure(problem('dropped', `The user dropped the ${what} in the debugger.`));
  if (isRequest(message)) return released(message, { fate, reply: replyTo(message, 'final', body, now) });
  if (message.in_reply_to !== undefined)
    return released(message, { fate, message: { ...message, content_type: undefined, ...body } });
  if (wish.action === 'answer') fail('bad_input', 'This message asks for no answer. Edit it, or drop it.');
  return released(message, { fate });
}
