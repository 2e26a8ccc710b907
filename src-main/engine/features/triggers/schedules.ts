import { fieldsOfSchedule } from '../../../domain/features/triggers/prompt';
import { stepOfSchedule, timesAfter } from '../../../domain/features/triggers/schedule';
import type { NewFiring } from '../../../journal/features/firings';
import { type Entry, firingOf } from './entries';
import type { Parts } from './parts';

/** What `{since}` reaches back over, before a run has completed. */
const FIRST_SPAN_MS = 24 * 60 * 60 * 1000;

/** To find a time takes the library a while, and a schedule is looked at twice a second. */
const nextTimes = new WeakMap<Entry, { from: string; next?: number }>();

function nextAfter(entry: Entry, cursor: number): number | undefined {
  // A laptop's own zone changes as it travels.
  const from = `${cursor} ${new Date(cursor).getTimezoneOffset()}`;
  if (nextTimes.get(entry)?.from !== from)
    nextTimes.set(entry, { from, next: timesAfter(entry.trigger, cursor, 1)[0] });
  return nextTimes.get(entry)?.next;
}

export function scheduledFiring(parts: Parts, entry: Entry, now: number): NewFiring {
  const since = parts.store.triggers.get(entry)?.since ?? now - FIRST_SPAN_MS;
  return { ...firingOf(parts, entry, fieldsOfSchedule(now, Math.min(since, now))), at: now };
}

/**
 * No timer is set for a time, since a timer stands still while the machine sleeps. The cursor stands still while the
 * last run is under way, so a time that passes meanwhile is caught up as any missed one. Says whether the cursor moved.
 */
export function followSchedule(parts: Parts, entry: Entry, now: number): boolean {
  const { triggers, firings } = parts.store;
  const look = () => {
    const { cursor = null, paused } = triggers.get(entry) ?? {};
    const due_at = cursor === null ? undefined : nextAfter(entry, cursor);
    const step = stepOfSchedule(cursor, due_at, now);
    return { due_at, step: paused || (step === 'fire' && firings.count(entry).open > 0) ? undefined : step };
  };
  if (!look().step) return false;
  triggers.together(() => {
    // Another host may have been first.
    const { step, due_at } = look();
    if (step) triggers.change(entry, { cursor: now });
    if (step === 'fire') firings.add({ ...scheduledFiring(parts, entry, now), due_at });
  });
  parts.notices.post({ type: 'triggers' });
  return true;
}
