// The runs on show, each folded from its events and kept up with the journal.
import type { Delta, EventOf, RunEvent } from '@protocol/events';
import { type Problem, toProblem } from '@protocol/problem';
import { RunState } from '@protocol/run-state';
import { useEffect } from 'react';
import { create } from 'zustand';
import { api } from '../bridge/api';
import { coalesce } from '../bridge/coalesce';
import { applyDeltas, dropAllStreams, dropStream } from './streams';

/** `state` and `events` grow in place. The view around them is new at each change, and so is their version. */
export interface RunView {
  state?: RunState;
  events: RunEvent[];
  problem?: Problem;
}

type MessageListener = (runId: string, event: EventOf<'message'>) => void;

/** A message sent longer than this before its run came on show is history, and is not drawn on its way. */
const LIVE_MS = 3000;
const LOADING: RunView = { events: [] };

const useRuns = create(() => ({ views: new Map<string, RunView>() }));
const followers = new Map<string, Record<'readEvents' | 'readStreams', () => Promise<void>>>();
const messageListeners = new Set<MessageListener>();

function follow(run_id: string): void {
  const events: RunEvent[] = [];
  const liveFrom = Date.now() - LIVE_MS;
  let state: RunState | undefined;

  function publish(problem?: Problem): void {
    if (followers.get(run_id) !== follower) return;
    useRuns.setState(({ views }) => ({ views: new Map(views).set(run_id, { state, events, problem }) }));
  }

  function take(event: RunEvent): void {
    if (event.type === 'run_started') state = new RunState(event);
    else state?.apply(event);
    events.push(event);
    if (event.type === 'step_finished') dropStream({ run_id, ...event });
    if (event.type === 'message' && event.at > liveFrom) {
      for (const listener of messageListeners) listener(run_id, event);
    }
  }

  const follower = {
    readEvents: coalesce(async () => {
      try {
        for (;;) {
          const page = await api.call('run.events', { run_id, after: events.at(-1)?.seq ?? 0 });
          if (page.length === 0) return;
          page.forEach(take);
          publish();
        }
      } catch (error) {
        publish(toProblem(error));
      }
    }),
    // Missed text is no loss: the whole reply comes with its step's last event.
    readStreams: coalesce(async () => {
      applyDeltas(await api.call('run.streams', { run_id }).catch(() => []));
    }),
  };
  followers.set(run_id, follower);
  catchUp(run_id);
  void follower.readStreams();
}

export function catchUp(runId: string): void {
  void followers.get(runId)?.readEvents();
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

export function useRun(runId: string | undefined): RunView {
  const view = useRuns(({ views }) => views.get(runId ?? ''));
  useEffect(() => {
    if (runId && !view && !followers.has(runId)) follow(runId);
  }, [runId, view]);
  return view ?? LOADING;
}
