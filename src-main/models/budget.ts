import type { ChatTurn } from '../protocol/bus';

/** Errs on the high side: about three ASCII characters a token, and a token for any other character. */
export function estimateTokens(text: string): number {
  const extraBytes = Buffer.byteLength(text) - text.length;
  return Math.ceil((text.length + extraBytes) / 3);
}

const PER_MESSAGE = 8;
const SMALLEST_CUT = 60;

export interface Fitted {
  /** How many of the chat's latest turns fit. */
  historyTurns: number;
  /** The shortenable texts, in the order given. */
  texts: string[];
  /** What was left out, in words. */
  shortened?: string;
}

function cut(text: string, tokens: number): string {
  const size = estimateTokens(text);
  if (size <= tokens) return text;
  const keep = Math.floor((text.length * tokens) / size);
  const head = Math.ceil(keep * 0.75);
  const gap = `\n[… ${text.length - keep} characters left out to fit the context …]\n`;
  return text.slice(0, head) + gap + text.slice(text.length - (keep - head));
}

/** The largest size that texts can be capped at so that together they fit in `room`. */
function capFor(sizes: number[], room: number): number {
  let left = room;
  for (const [done, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = left / (sizes.length - done);
    if (size > share) return Math.max(SMALLEST_CUT, Math.floor(share) - 20);
    left -= size;
  }
  return Infinity;
}

/**
 * Fits a prompt into `room` tokens. `fixed` (the instructions and the task) is never touched. The chat's oldest
 * turns go first, and then the longest of `texts` lose their middles.
 */
export function fitPrompt(room: number, fixed: string[], history: ChatTurn[], texts: string[]): Fitted {
  const sizeOf = (text: string): number => estimateTokens(text) + PER_MESSAGE;
  const sizes = texts.map(sizeOf);
  const free = room - fixed.reduce((sum, text) => sum + sizeOf(text), 0);
  let forHistory = free - sizes.reduce((sum, size) => sum + size, 0);
  let historyTurns = 0;
  for (const { prompt, answer } of history.toReversed()) {
    forHistory -= sizeOf(prompt) + sizeOf(answer ?? '');
    if (forHistory < 0) break;
    historyTurns += 1;
  }
  const cap = capFor(sizes, free);
  const fitted = texts.map((text) => cut(text, cap));
  const cutCount = fitted.filter((text, at) => text !== texts[at]).length;
  const losses = [
    historyTurns < history.length &&
      `the chat's ${history.length - historyTurns} oldest turn(s) were left out`,
    cutCount > 0 && `${cutCount} long text(s) were shortened`,
  ].filter(Boolean);
  return { historyTurns, texts: fitted, shortened: losses.length > 0 ? losses.join(', and ') : undefined };
}
