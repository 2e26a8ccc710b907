// Puts a prompt's messages in an order that a strict chat template takes.
import { message, textIn } from '../domain/parts';
import type { ChatMessage, JsonSchema, Part } from '../protocol/team/model';
import type { Adjustments } from './learned';

const isBlank = (part: Part): boolean =>
  part.type === 'text' && !part.provider_data && part.text.trim() === '';

/** Texts that meet become one, since many servers take a message's content only as one string. */
function joined(before: Part[], after: Part[]): Part[] {
  const [last, first] = [before.at(-1), after[0]];
  if (last?.type !== 'text' || first?.type !== 'text' || last.provider_data || first.provider_data)
    return [...before, ...after];
  return [...before.slice(0, -1), { type: 'text', text: `${last.text}\n\n${first.text}` }, ...after.slice(1)];
}

/** Few APIs take an image as a result, so those of a round follow its results, in a message of the user's. */
export function withImagesAfterResults(messages: ChatMessage[]): ChatMessage[] {
  const waiting: Part[] = [];
  return messages.flatMap((one, at): ChatMessage[] => {
    if (one.role !== 'tool') return [one];
    waiting.push(...one.parts.filter(({ type }) => type !== 'result'));
    const results = { ...one, parts: one.parts.filter(({ type }) => type === 'result') };
    const ends = messages[at + 1]?.role !== 'tool' && waiting.length > 0;
    return ends ? [results, { role: 'user', parts: waiting.splice(0) }] : [results];
  });
}

/** No message is empty, only the first is the system's, and no two neighbours have one role. */
export function mergedTurns(messages: ChatMessage[], adjustments: Adjustments): ChatMessage[] {
  const turns: ChatMessage[] = [];
  for (const given of withImagesAfterResults(messages)) {
    const parts = given.parts.filter((part) => !isBlank(part));
    if (parts.length === 0) continue;
    const last = turns.at(-1);
    const leads = !adjustments.has('no_system') && (!last || last.role === 'system');
    const role = given.role === 'system' && !leads ? 'user' : given.role;
    if (last?.role === role) {
      last.parts = joined(last.parts, parts);
      continue;
    }
    if (adjustments.has('alternate')) {
      if (role === 'user' && last?.role === 'tool') turns.push(message('assistant', 'I have the results.'));
      if (role === 'assistant' && (!last || last.role === 'system')) turns.push(message('user', 'Begin.'));
    }
    turns.push({ role, parts });
  }
  return turns;
}

/** For a server that holds no reply to a schema: the model is asked to keep to it. */
export function withSchemaInWords(messages: ChatMessage[], schema: JsonSchema): ChatMessage[] {
  const asked = `Reply with JSON alone, which fits this schema: ${JSON.stringify(schema)}`;
  const [first, ...rest] = messages;
  return first?.role === 'system'
    ? [message('system', `${textIn(first.parts)}\n\n${asked}`), ...rest]
    : [message('system', asked), ...messages];
}
