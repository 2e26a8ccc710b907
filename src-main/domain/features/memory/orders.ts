// Plain orders to remember or to forget, which need no model to be understood.
import { FORGET, MEMORY_MAX, REMEMBER } from '../../../protocol/events/memory';
import { wordsOf } from '../../words/plain-words';

export interface MemoryOrder {
  tool: typeof REMEMBER | typeof FORGET;
  text: string;
}

/** A longer message is work, or a pasted text. */
const MOST_CHARS = 4 * MEMORY_MAX.noteChars;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:Dr|Mrs?|Ms|Prof|St|vs|e\.g|i\.e)\.) +(?=\p{Lu})|\n+/u;
const OPENING = String.raw`^(?:(?:please|also|and|ok|okay|now),? )*`;
const LATER = String.raw`(?: for (?:later|next time|the future|(?:future|later|all) chats))?`;
/** "Remember to add tests" and "Remember, keep it short" are about the work in hand. */
const TO_REMEMBER = new RegExp(
  String.raw`${OPENING}(?:remember|memori[sz]e)(?: this)?${LATER}(?: ?: ?| that |,? (?=(?:I|my|we|our)\b)| to (?=(?:always|never) ))(.+)`,
  'i',
);
const FROM_NOW_ON = new RegExp(
  `${OPENING}(?:from now on[,:]?|(?:going forward|in (?:the )?future)[,:]|in (?:all )?(?:future|later) chats[,:]?) (.+)`,
  'i',
);
const TO_FORGET = new RegExp(
  `${OPENING}forget (?:that |about |the note (?:that |about )?|(?=(?:my|our) ))(.+)`,
  'i',
);

export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

function orderIn(sentence: string): MemoryOrder | undefined {
  if (sentence.endsWith('?')) return undefined;
  const [, kept] = TO_REMEMBER.exec(sentence) ?? FROM_NOW_ON.exec(sentence) ?? [];
  if (kept) return { tool: REMEMBER, text: kept };
  const [, dropped] = TO_FORGET.exec(sentence) ?? [];
  return dropped ? { tool: FORGET, text: dropped } : undefined;
}

/** The orders with which a message begins, and whether it says more than those. */
export function ordersIn(message: string): { orders: MemoryOrder[]; saysMore: boolean } {
  const sentences =
    message.length > MOST_CHARS ? [] : message.split(SENTENCE_END).map(oneLine).filter(Boolean);
  const orders: MemoryOrder[] = [];
  for (const sentence of sentences) {
    const order = orderIn(sentence);
    if (!order) break;
    orders.push(order);
  }
  return { orders, saysMore: sentences.slice(orders.length).some((one) => !/^thank(s| you)\W*$/i.test(one)) };
}

/** The one note that has every word of `text`, or that id. */
export function noteMeant<Note extends { id: string; text: string }>(
  text: string,
  notes: Note[],
): Note | undefined {
  const wanted = wordsOf(text);
  const found = notes.filter((note) =>
    wanted.every((word) => [note.id, ...wordsOf(note.text)].includes(word)),
  );
  return wanted.length > 0 && found.length === 1 ? found[0] : undefined;
}
