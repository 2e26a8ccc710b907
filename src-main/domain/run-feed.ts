// Reading a run through the API, whichever host owns it.
import type { Api } from '../protocol/api';
import type { RunEvent } from '../protocol/events/events';
import { NoticeWait } from './notice-wait';
import { RunState } from './run/run-state';

/** A run's events after sequence number `after`, up to the last one stored. */
export async function* eventsOf(api: Api, run_id: string, after = 0): AsyncIterable<RunEvent> {
  for (let seq = after; ;) {
    const page = await api.call('run.events', { run_id, after: seq });
    const last = page.at(-1);
    if (!last) return;
    yield* page;
    seq = last.seq;
  }
}

export async function readRun(api: Api, runId: string): Promise<RunState> {
  const events: RunEvent[] = [];
  for await (const event of eventsOf(api, runId)) events.push(event);
  return RunState.from(events);
}

/** The run as it was at its first event. */
export async function readStart(api: Api, run_id: string): Promise<RunState> {
  return RunState.from((await api.call('run.events', { run_id, after: 0 })).slice(0, 1));
}

/** Brings `known`, or else a new state, up to the run's last event. */
export async function caughtUp(api: Api, runId: string, known?: RunState): Promise<RunState> {
  if (!known) return readRun(api, runId);
  for await (const event of eventsOf(api, runId, known.lastSeq)) known.apply(event);
  return known;
}

/** Keeps a run's state in step with the journal, whichever host owns the run. */
export class RunFeed extends NoticeWait {
  constructor(
    private readonly api: Api,
    private readonly runId: string,
    readonly state: RunState,
    signal?: AbortSignal,
  ) {
    super(api, (notice) => notice.type === 'run' && notice.run.run_id === runId, signal);
  }

  /** The events that are new, each after `state` has taken it in. */
  async *catchUp(): AsyncIterable<RunEvent> {
    for await (const event of eventsOf(this.api, this.runId, this.state.lastSeq)) {
      this.state.apply(event);
      yield event;
    }
  }
}
