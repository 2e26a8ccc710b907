import type { Tally } from '@protocol/vote';

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function duration(ms: number): string {
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });

export const clockTime = (at: number): string => CLOCK.format(at);

/** The time for today, and the date for any other day. */
export function when(at: number): string {
  return new Date(at).toDateString() === new Date().toDateString() ? clockTime(at) : DAY.format(at);
}

/** Enough of a text to fill one line. */
export function oneLine(text: string): string {
  return text.slice(0, 300).replace(/\s+/g, ' ').trim();
}

export function verdictOf({ outcome, winner }: Tally): string {
  if (outcome === 'decided') return `Decided: ${winner}.`;
  return outcome === 'tie' ? 'A tie, so nothing was decided.' : 'Too few voted, so nothing was decided.';
}
