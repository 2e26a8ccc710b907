// The part of a run that the window holds. It is bounded, so a long run costs no more memory than a short one.
import { RunState } from '@domain/run/run-state';
import type { RunEvent } from '@protocol/events/events';
import type { Problem } from '@protocol/problem';
import type { Excerpt, ExcerptQuery, RunTotals } from '@protocol/views/trace';
import { api } from '../../bridge/api';

/**
 * All of a short run. Of a long one, `events` and `state` have only what is open, what waits for a person and what
 * came last, so anything that is counted comes from `totals`. The view is new at each change, but
 * `state` is often the last view's, changed in place, so nothing may be memoised on it or on its tasks.
 */
export interface RunView {
  state?: RunState;
  events: RunEvent[];
  totals?: RunTotals;
  place?: Excerpt['place'];
  problem?: Problem;
}

export const LOADING: RunView = { events: [] };

/**
 * Goes on from the last fold where `events` only adds to its events. A fold cannot take an event back, so it begins
 * again when a replay steps back, or when a long run's bounded excerpt drops events or takes in earlier ones.
 */
function fold(events: RunEvent[], { state, events: folded }: RunView): RunState {
  // A read that failed, or whose view was thrown away, may have left the state ahead of its events.
  const canGoOn = state?.lastSeq === folded.at(-1)?.seq && folded.every((event, at) => event === events[at]);
  if (!state || !canGoOn) return RunState.from(events);
  for (const event of events.slice(folded.length)) state.apply(event);
  return state;
}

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
  return { state: fold(events, before), events, totals, place };
}

/** Whether events were left out of it. */
export function isPartial({ events, totals }: RunView): boolean {
  return events.length < (totals?.events ?? 0);
}
