import { estimateTokens } from '../../models/tokens';
import { cutJson, isJson } from './cut-json';

export const READ_MORE = 'read_more';

const PER_MESSAGE = 8;
const SMALLEST_CUT = 60;
/** What the note in a shortened text takes. */
const GAP_TOKENS = 45;
/** A cut fills only this share of the room, so that later rounds can be added without another. */
const FILL = 0.5;
/** Rather than give new texts less than this share of the room, older ones are cut again. */
const LEAST_FOR_NEW = 0.25;

/** How a prompt was fitted. The task's next prompt starts from it. */
export interface Fit {
  /** How many of the chat's latest turns are in it. */
  historyTurns: number;
  /** The tokens that each text may take. */
  caps: number[];
}

/** A text that may be shortened. By its number the model can read the rest. */
export interface LongText {
  number: number;
  text: string;
}

/** A prompt by what may be done to each of its pieces. */
export interface Pieces {
  /** The tokens that are never touched: the instructions, the task, and all that the model wrote. */
  fixed: number;
  /** The tokens of each of the chat's turns, oldest first. */
  turns: number[];
  texts: LongText[];
}

export interface Fitted extends Fit {
  /** The shortenable texts, in the order given. */
  texts: string[];
  anyCut: boolean;
  /** What was left out, in words. */
  losses: string[];
}

/** The tokens of a message that holds this text. */
export function messageTokens(text: string): number {
  return estimateTokens(text) + PER_MESSAGE;
}

export function howToRead(text: number, from: number): string {
  return `To read on: ${READ_MORE} {"text": ${text}, "from": ${from}}`;
}

/** The stretches of text `number` that the notes in a prompt's text say were left out. */
export function gapsIn(shown: string, number: number): [from: number, to: number][] {
  const notes = shown
    .replaceAll('\\"', '"')
    .matchAll(/\[… (\d+) characters left out [^{\]]+\{"text": (\d+), "from": (\d+)\}/g);
  return [...notes]
    .filter(([, , text]) => Number(text) === number)
    .map(([, length, , from]) => [Number(from), Number(from) + Number(length)]);
}

/** Moves a position off the middle of a character that takes two code units. */
function whole(text: string, at: number): number {
  return /[\uDC00-\uDFFF]/.test(text.charAt(at)) ? at - 1 : at;
}

export function prefixWithin(text: string, tokens: number): string {
  const most = text.slice(0, Math.floor(tokens * 3));
  return text.slice(0, whole(text, Math.floor(most.length * Math.min(1, tokens / estimateTokens(most)))));
}

function cut({ text, number }: LongText, tokens: number): string {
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

export const sum = (numbers: number[]): number => numbers.reduce((total, one) => total + one, 0);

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

/** The tokens of these texts, as far as an earlier prompt showed them. */
export function textTokens(texts: LongText[], earlier?: Fit): number[] {
  const sizes = texts.map(({ text }) => estimateTokens(text));
  return capped(sizes, earlier?.caps ?? []).map((size) => size + PER_MESSAGE);
}

/**
 * Fits a prompt into `room` tokens. The chat's oldest turns go first, and then the longest texts lose their middles.
 * What `earlier` held stays as it was where it can, so that the server's cache holds.
 */
export function fitPrompt(room: number, { fixed, turns, texts }: Pieces, earlier?: Fit): Fitted {
  const sizes = texts.map(({ text }) => estimateTokens(text));
  const free = room - fixed - texts.length * PER_MESSAGE;
  const turnSizes = turns.toReversed().slice(0, earlier?.historyTurns);
  let forHistory = free - sum(capped(sizes, earlier?.caps ?? []));
  if (sum(turnSizes) > forHistory) forHistory *= FILL;
  const historyTurns = turnSizes.filter((size) => (forHistory -= size) >= 0).length;

  const caps = capsFor(sizes, free, earlier?.caps ?? []);
  const fitted = texts.map((text, at) => cut(text, caps[at] ?? Infinity));
  const cuts = texts.flatMap(({ text }, at) => {
    const length = fitted[at]?.length ?? 0;
    return fitted[at] === text
      ? []
      : [`${text.length.toLocaleString('en')} to ${length.toLocaleString('en')}`];
  });
  const dropped = turns.length - historyTurns;
  const losses = [
    dropped > 0 &&
      `the chat's ${dropped === 1 ? 'oldest turn was' : `${dropped} oldest turns were`} left out`,
    cuts.length > 0 &&
      `${cuts.length === 1 ? 'a long text was' : `${cuts.length} long texts were`} shortened (${cuts.join(', ')} characters)`,
  ].filter((loss) => loss !== false);
  return { historyTurns, caps, texts: fitted, anyCut: cuts.length > 0, losses };
}
