import type { ChatTurn } from '../protocol/bus';
import { cutJson, isJson } from './cut-json';

/** Errs on the high side: about three ASCII characters a token, and a token for any other character. */
export function estimateTokens(text: string): number {
  const extraBytes = Buffer.byteLength(text) - text.length;
  return Math.ceil((text.length + extraBytes) / 3);
}

export const READ_MORE = 'read_more';

const PER_MESSAGE = 8;
const SMALLEST_CUT = 60;
/** What the note in a shortened text takes. */
const GAP_TOKENS = 45;
/** A cut fills only this share of the room, so that later rounds can be added without another. */
const FILL = 0.65;
/** Rather than give new texts less than this share of the room, older ones are cut again. */
const LEAST_FOR_NEW = 0.25;

/** How a prompt was fitted. The task's next prompt starts from it. */
export interface Fit {
  /** How many of the chat's latest turns are in it. */
  historyTurns: number;
  /** The tokens that each text may take. */
  caps: number[];
}

export interface Fitted extends Fit {
  /** The shortenable texts, in the order given. */
  texts: string[];
  anyCut: boolean;
  /** What was left out, in words. */
  shortened?: string;
}

export function howToRead(text: number, from: number): string {
  return `To read on: ${READ_MORE} {"text": ${text}, "from": ${from}}`;
}

/** Moves a position off the middle of a character that takes two code units. */
function whole(text: string, at: number): number {
  return /[\uDC00-\uDFFF]/.test(text.charAt(at)) ? at - 1 : at;
}

export function prefixWithin(text: string, tokens: number): string {
  const most = text.slice(0, Math.floor(tokens * 3));
  return text.slice(0, whole(text, Math.floor(most.length * Math.min(1, tokens / estimateTokens(most)))));
}

function cut(text: string, tokens: number, number: number): string {
  const size = estimateTokens(text);
  if (size <= tokens + GAP_TOKENS) return text;
  const keep = Math.floor((text.length * tokens) / size);
  const head = whole(text, Math.ceil(keep * 0.75));
  const tail = whole(text, text.length - (keep - head));
  const note = (from: number, to: number): string =>
    `[… ${to - from} characters left out to fit the context. ${howToRead(number, from)} …]`;
  if (isJson(text)) return cutJson(text, head, tail, note);
  return `${text.slice(0, head)}\n${note(head, tail)}\n${text.slice(tail)}`;
}

const sum = (numbers: number[]): number => numbers.reduce((total, one) => total + one, 0);

/** The largest size that texts can be capped at so that together they fit in `room`. */
function capFor(sizes: number[], room: number): number {
  let left = room;
  for (const [done, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = left / (sizes.length - done);
    if (size > share) return Math.max(SMALLEST_CUT, Math.floor(share) - GAP_TOKENS);
    left -= size;
  }
  return Infinity;
}

const capped = (sizes: number[], caps: number[]): number[] =>
  sizes.map((size, at) => Math.min(size, (caps[at] ?? Infinity) + GAP_TOKENS));

/** Texts that the model has seen keep their caps for as long as the new ones get a fair share. */
function capsFor(sizes: number[], room: number, earlier: number[]): number[] {
  const seen = capped(sizes.slice(0, earlier.length), earlier);
  const fresh = sizes.slice(earlier.length);
  let kept = earlier;
  if (sum(seen) + sum(fresh) > room && room - sum(seen) < room * LEAST_FOR_NEW) {
    const cap = capFor(seen, room * (fresh.length > 0 ? LEAST_FOR_NEW : FILL));
    kept = earlier.map((one) => Math.min(one, cap));
  }
  const left = room - sum(capped(seen, kept));
  const cap = sum(fresh) <= left ? Infinity : capFor(fresh, left * FILL);
  return [...kept, ...fresh.map(() => cap)];
}

/**
 * Fits a prompt into `room` tokens. `fixed` (the instructions and the task) is never touched. The chat's oldest
 * turns go first, and then the longest of `texts` lose their middles. What `earlier` held stays as it was where
 * it can, so that the server's cache holds.
 */
export function fitPrompt(
  room: number,
  fixed: string[],
  history: ChatTurn[],
  texts: string[],
  earlier?: Fit,
): Fitted {
  const sizeOf = (text: string): number => estimateTokens(text) + PER_MESSAGE;
  const sizes = texts.map(estimateTokens);
  const free = room - sum(fixed.map(sizeOf)) - texts.length * PER_MESSAGE;
  const turnSizes = history
    .toReversed()
    .slice(0, earlier?.historyTurns)
    .map(({ prompt, answer }) => sizeOf(prompt) + sizeOf(answer ?? ''));
  let forHistory = free - sum(capped(sizes, earlier?.caps ?? []));
  if (sum(turnSizes) > forHistory) forHistory *= FILL;
  const historyTurns = turnSizes.filter((size) => (forHistory -= size) >= 0).length;

  const caps = capsFor(sizes, free, earlier?.caps ?? []);
  const fitted = texts.map((text, at) => cut(text, caps[at] ?? Infinity, at));
  const cuts = texts.flatMap((text, at) => {
    const length = fitted[at]?.length ?? 0;
    return fitted[at] === text
      ? []
      : [`${text.length.toLocaleString('en')} to ${length.toLocaleString('en')}`];
  });
  const dropped = history.length - historyTurns;
  const losses = [
    dropped > 0 &&
      `the chat's ${dropped === 1 ? 'oldest turn was' : `${dropped} oldest turns were`} left out`,
    cuts.length > 0 &&
      `${cuts.length === 1 ? 'a long text was' : `${cuts.length} long texts were`} shortened (${cuts.join(', ')} characters)`,
  ].filter(Boolean);
  const shortened = losses.length > 0 ? losses.join(', and ') : undefined;
  return { historyTurns, caps, texts: fitted, anyCut: cuts.length > 0, shortened };
}
