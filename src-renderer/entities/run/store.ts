// The runs on screen, each kept up with the journal. Of a long run it holds only an excerpt, so its memory is bounded.
import { startTransition, useEffect, useState } from 'react';
import { create } from 'zustand';
import { toProblem } from '@domain/problem';
import { RunState } from '@domain/run/run-state';
import type { Delta, EventOf, RunEvent } from '@protocol/events/events';
import type { Problem } from '@protocol/problem';
import type { Excerpt, ExcerptQuery, RunTotals } from '@protocol/views/trace';
import { api } from '../../bridge/api';
import { coalesce } from '../../bridge/coalesce';
import { useSelection } from '../window/selection';
import { applyDeltas, dropAllStreams, dropStreams } from './streams';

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

type MessageListener = (runId: string, event: EventOf<'message'>) => void;

/** A message sent longer than this before its run came on screen is history, and is not drawn on its way. */
const LIVE_MS = 3000;
/** The more events a read brought, the longer the pause before the next, so that a flood leaves time for typing. */
const PAUSE = { msPerEvent: 4, mostMs: 400 };
/** New events in one read. A burst is rendered in slices, between keystrokes. A flood's messages do not travel. */
const EVENTS = { burst: 20, flood: 150 };

const growth = (before: RunView | undefined, next: RunView | undefined): number =>
  (next?.totals?.events ?? 0) - (before?.totals?.events ?? 0);

const useRuns = create(() => ({ views: new Map<string, RunView>() }));
const followers = new Map<string, Record<'readEvents' | 'readStreams', () => Promise<void>>>();
const messageListeners = new Set<MessageListener>();

/** Has the canvas draw a message on its way. */
export function showMessage(runId: string, event: EventOf<'message'>): void {
  for (const listener of messageListeners) listener(runId, event);
}

function follow(run_id: string): void {
  const liveFrom = Date.now() - LIVE_MS;
  let view = LOADING;

  function publish(next: RunView): void {
    if (followers.get(run_id) !== follower || next === view) return;
    const seen = view.totals?.events ?? 0;
    const isFlood = growth(view, next) > EVENTS.flood;
    view = next;
    useRuns.setState(({ views }) => ({ views: new Map(views).set(run_id, next) }));
    // In a whole run, a stream without a step is only ahead of its event.
    dropStreams(run_id, ({ task_id, step_id }) => {
      const step = next.state?.tasks.get(task_id)?.steps.get(step_id);
      return step ? step.outcome !== undefined : isPartial(next);
    });
    if (isFlood || useSelection.getState().replay) return;
    for (const event of next.events)
      if (event.type === 'message' && event.seq > seen && event.at > liveFrom) showMessage(run_id, event);
  }

  const follower = {
    readEvents: coalesce(async () => {
      const { picked } = useSelection.getState();
      const seen = view.totals?.events;
      const pin = picked?.runId === run_id ? picked.seq : undefined;
      publish(
        await readView({ run_id, pin }, view).catch((error: unknown) => ({
          ...view,
          problem: toProblem(error),
        })),
      );
      const arrived = seen === undefined ? 0 : (view.totals?.events ?? 0) - seen;
      const pause = Math.min(PAUSE.mostMs, arrived * PAUSE.msPerEvent);
      if (pause > 0) await new Promise((resolve) => setTimeout(resolve, pause));
    }),
    // Missed text is no loss: the whole reply comes with its step's last event.
    readStreams: coalesce(async () => {
      applyDeltas(await api.call('run.streams', { run_id }).catch(() => []));
    }),
  };
  followers.set(run_id, follower);
  refreshRun(run_id);
  void follower.readStreams();
}

export function refreshRun(runId: string): void {
  void followers.get(runId)?.readEvents();
}

/** A long run's view must take in the row that is picked, for the chat and the canvas to mark it. */
export function followPicks(): void {
  useSelection.subscribe(({ picked }, before) => {
    const view = picked && picked !== before.picked && useRuns.getState().views.get(picked.runId);
    if (picked && view && isPartial(view)) refreshRun(picked.runId);
  });
}

export function takeDeltas(deltas: Delta[]): void {
  const behind = applyDeltas(deltas.filter(({ run_id }) => followers.has(run_id)));
  for (const runId of behind) void followers.get(runId)?.readStreams();
}

export function forgetRuns(): void {
  followers.clear();
  dropAllStreams();
  useRuns.setState({ views: new Map() });
}

export function onLiveMessage(listener: MessageListener): () => void {
  messageListeners.add(listener);
  return () => messageListeners.delete(listener);
}

const viewOf = (runId = ''): RunView | undefined => useRuns.getState().views.get(runId);

export function useRun(runId: string | undefined): RunView {
  // A store's own hook always renders at once, so the view is copied into state, where a transition can set it.
  const [held, hold] = useState(() => ({ runId, view: viewOf(runId) }));
  useEffect(() => {
    let last = viewOf(runId);
    function copy(): void {
      const view = viewOf(runId);
      const set = (): void =>
        hold((old) => (old.runId === runId && old.view === view ? old : { runId, view }));
      if (growth(last, view) > EVENTS.burst) startTransition(set);
      else set();
      last = view;
    }
    copy();
    return useRuns.subscribe(() => viewOf(runId) !== last && copy());
  }, [runId]);
  const view = held.runId === runId ? held.view : viewOf(runId);
  useEffect(() => {
    if (runId && !view && !followers.has(runId)) follow(runId);
  }, [runId, view]);
  return view ?? LOADING;
}
