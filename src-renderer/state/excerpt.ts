// The part of a run that the window holds. It is bounded, so a long run costs no more memory than a short one.
import { RunState } from '@domain/run/run-state';
import type { RunEvent } from '@protocol/events/events';
import type { Problem } from '@protocol/problem';
import type { Excerpt, ExcerptQuery, RunTotals } from '@protocol/views/trace';
import { api } from '../bridge/api';

/**
 * All of a short run. Of a long one, `events` and `state` have only what is open, what waits for a person and what
 * came last, so anything that is counted comes from `totals`. Every part is new at each change.
 */
export interface RunView {
  state?: RunState;
  events: RunEvent[];
  totals?: RunTotals;
  place?: Excerpt['place'];
  problem?: Problem;
}

export const LOADING: RunView = { events: [] };

/** Only events that `before` lacks are fetched, and with no change it is given back. */
export async function readView(query: Omit<ExcerptQuery, 'known'>, before: RunView): Promise<RunView> {
  const known = new Map(before.events.map((event) => [event.seq, event]));
  const { seqs, json, totals, place } = await api.call('trace.excerpt', {
    ...query,
    known: [...known.keys()],
  });
  const fresh: RunEvent[] = JSON.parse(json);
  const isSame = fresh.length === 0 && seqs.length === known.size && totals.events === before.totals?.events;
  if (isSame && !before.problem && query.until === undefined) return before;
  for (const event of fresh) known.set(event.seq, event);
  const events = seqs.flatMap((seq) => known.get(seq) ?? []);
  return { state: RunState.from(events), events, totals, place };
}

/** Whether events were left out of it. */
export function isPartial({ events, totals }: RunView): boolean {
  return events.length < (totals?.events ?? 0);
}
