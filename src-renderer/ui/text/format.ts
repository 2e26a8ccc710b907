export { verdictOf } from '@domain/features/teamwork';
export { counted, duration, fineDuration } from '@domain/words/figures';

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
