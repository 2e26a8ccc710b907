// How the timeline is set. The view and the filters stay as the run changes; what names a part of one run does not.
import { create } from 'zustand';
import type { RowsQuery, TraceFilter } from '@protocol/views/trace';

export type View = RowsQuery['view'] | 'diagnosis';
/** From and to, in milliseconds since 1970. */
export type Range = [number, number];

interface TimelineStore {
  view: View;
  filter: TraceFilter;
  /** The text is searched for in all runs, and the matches take the view's place. */
  everywhere: boolean;
  folded: number[];
  zoom: Range | null;
}

export const useTimeline = create<TimelineStore>(() => ({
  view: 'table',
  filter: {},
  everywhere: false,
  folded: [],
  zoom: null,
}));

let filteredAt = 0;

export function setFilter(change: TraceFilter): void {
  filteredAt = Date.now();
  useTimeline.setState(({ filter }) => ({ filter: { ...filter, ...change } }));
}

export function isFiltered({ agents, performatives, conversation, failed, text }: TraceFilter): boolean {
  return Boolean(agents?.length || performatives?.length || conversation || failed || text?.trim());
}

export function toggled<Item>(items: Item[] = [], item: Item): Item[] {
  return items.includes(item) ? items.filter((one) => one !== item) : [...items, item];
}

export function toggleFold(seq: number): void {
  useTimeline.setState(({ folded }) => ({ folded: toggled(folded, seq) }));
}

let lastRun: string | undefined;

/** Drops whatever named a part of another run. A run that began after the filters were set is shown whole. */
export function enterRun(runId: string | undefined, startedAt = 0): void {
  if (runId === lastRun) return;
  lastRun = runId;
  const isNew = startedAt > filteredAt;
  useTimeline.setState(({ filter, everywhere }) => ({
    filter: isNew ? {} : { ...filter, conversation: undefined },
    everywhere: everywhere && !isNew,
    folded: [],
    zoom: null,
  }));
}
