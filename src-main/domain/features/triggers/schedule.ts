import { Cron } from 'croner';
import type { Trigger } from '../../../protocol/team/trigger';

type Schedule = Pick<Trigger, 'schedule' | 'timezone'>;

/** As cron has it: a clock that goes back further than this was wrong, and one that goes back less repeats nothing. */
const CORRECTION_MS = 3 * 60 * 60 * 1000;

/** Throws for a pattern or a time zone that is not valid. */
export function timesAfter({ schedule = '', timezone }: Schedule, after: number, count: number): number[] {
  const cron = new Cron(schedule.trim(), { timezone: timezone?.trim() || undefined });
  return cron.nextRuns(count, new Date(after)).map((date) => date.getTime());
}

/**
 * What a schedule does at `now`, whose times up to `cursor` have been dealt with, and whose first one after that is
 * `next`. It fires once however many times have passed. Either way, its cursor moves to `now`.
 */
export function stepOfSchedule(
  cursor: number | null,
  next: number | undefined,
  now: number,
): 'fire' | 'begin' | undefined {
  if (cursor === null || cursor - now > CORRECTION_MS) return 'begin';
  return next !== undefined && next <= now ? 'fire' : undefined;
}
