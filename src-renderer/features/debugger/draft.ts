// What a person has typed about a message, and the intervention that it comes to.
import { parseJson } from '@domain/attempt';
import { problem } from '@domain/problem';
import { isRecord } from '@domain/record';
import { editableText, withText } from '@domain/run/message-edit';
import type { Intervention } from '@protocol/events/debug';
import type { Message } from '@protocol/hiacp';
import type { Result } from '@protocol/problem';

export interface Draft {
  action: Intervention['action'];
  /** The message's text or, with `json`, its whole content. */
  typed: string;
  json: boolean;
  to: string;
  answer: string;
}

const pretty = (content: unknown): string => JSON.stringify(content, null, 2);

export function draftOf(message: Message): Draft {
  const text = editableText(message);
  const typed = text ?? pretty(message.content);
  return { action: 'send', typed, json: text === undefined, to: message.receiver_id, answer: '' };
}

function contentIn(typed: string): Message['content'] | undefined {
  const value = parseJson(typed);
  return isRecord(value) ? value : undefined;
}

/** The draft in its other form, text or JSON. Undefined where that would lose something. */
export function switched(message: Message, draft: Draft): Draft | undefined {
  if (!draft.json) {
    const isSame = draft.typed === editableText(message);
    return {
      ...draft,
      json: true,
      typed: pretty((isSame ? message : withText(message, draft.typed)).content),
    };
  }
  const content = contentIn(draft.typed);
  const text = content && editableText({ ...message, content });
  if (text === undefined) return undefined;
  const onlyText = [message, withText(message, text)].some((one) => pretty(one.content) === pretty(content));
  return onlyText ? { ...draft, json: false, typed: text } : undefined;
}

const faulty = (message: string): Result<never> => ({ ok: false, problem: problem('bad_input', message) });

export function interventionOf(
  message: Message,
  { action, typed, json, to, answer }: Draft,
): Result<Intervention> {
  if (action === 'drop') return { ok: true, value: { action } };
  if (action === 'answer')
    return answer.trim() ? { ok: true, value: { action, text: answer } } : faulty('Write the answer.');
  if (json) {
    const content = contentIn(typed);
    return content
      ? { ok: true, value: { action, to, content } }
      : faulty('The content must be a JSON object.');
  }
  if (typed === editableText(message)) return { ok: true, value: { action, to } };
  return typed.trim() ? { ok: true, value: { action, to, text: typed } } : faulty('The message is empty.');
}
