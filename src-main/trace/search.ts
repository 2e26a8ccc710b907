// Finds text in events, ignoring case. SQLite rules most events out, and only the rest are parsed.
import { setImmediate as breathe } from 'node:timers/promises';
import type { EventSource } from '../protocol/events/event-source';
import { finderOf } from '../domain/words/find';
import type { Hit } from '../protocol/views/trace';
import { wordsOf } from './describe';
import type { Trace } from './trace';

const EVENTS_PER_SLICE = 4000;

/**
 * A pattern that the stored JSON of every match fits. Only ASCII letters and digits are sure to be stored as they are
 * shown and to be folded by SQLite, and the words may be stored in any order, so it is the longest run of those.
 */
function likeOf(text: string): string | undefined {
  const [longest] = (text.match(/[a-z\d]+/gi) ?? []).toSorted((a, b) => b.length - a.length);
  return longest && `%${longest}%`;
}

interface Match {
  seq: number;
  around: Hit['around'];
}

/** The matches among a run's events after `after`. It yields to other work between slices. */
export async function* matchesIn(
  source: EventSource,
  run: number,
  [after, upTo]: [number, number],
  text: string,
): AsyncIterable<Match> {
  const find = finderOf(text);
  for (let from = after; from < upTo; from += EVENTS_PER_SLICE) {
    for (const event of source.events(run, from, Math.min(from + EVENTS_PER_SLICE, upTo), likeOf(text))) {
      const around = find(wordsOf(event));
      if (around) yield { seq: event.seq, around };
    }
    await breathe();
  }
}

const latest = new WeakMap<Trace, { text: string; through: number; rows: Set<number> }>();

/** The rows that hold the text. While the text stays the same, only new events are read. */
export async function rowsWith(trace: Trace, text: string): Promise<Set<number>> {
  const { outline, source, run } = trace;
  const earlier = latest.get(trace);
  const found = earlier?.text === text ? earlier : { text, through: 0, rows: new Set<number>() };
  latest.set(trace, found);
  const upTo = outline.length;
  for await (const { seq } of matchesIn(source, run, [found.through, upTo], text))
    found.rows.add(outline.get('row', seq));
  found.through = Math.max(found.through, upTo);
  return found.rows;
}
