import { RunState } from '../../../domain/run/run-state';
import type { Api } from '../../../protocol/api';
import type { RunEvent } from '../../../protocol/events/events';
import { eventsOf } from './lookup';

/** Notices can be missed, so a follower also looks this often. */
const LOOK_AGAIN_MS = 1000;

export async function readRun(api: Api, runId: string): Promise<RunState> {
  const events: RunEvent[] = [];
  for await (const event of eventsOf(api, runId)) events.push(event);
  return RunState.from(events);
}

/** Keeps a run's state in step with the journal, whichever host owns the run. */
export class RunFeed {
  private stale = true;
  private resume?: () => void;
  readonly close: () => void;

  constructor(
    private readonly api: Api,
    private readonly runId: string,
    readonly state: RunState,
  ) {
    this.close = api.subscribe((notice) => {
      if (notice.type === 'run' && notice.run.run_id === runId) this.wake();
    });
  }

  /** The events that are new, each after `state` has taken it in. */
  async *catchUp(): AsyncIterable<RunEvent> {
    this.stale = false;
    for await (const event of eventsOf(this.api, this.runId, this.state.lastSeq)) {
      this.state.apply(event);
      yield event;
    }
  }

  /** Resolves once something may have changed since `catchUp` last began. */
  async changed(): Promise<void> {
    if (this.stale) return;
    const timer = setTimeout(() => this.wake(), LOOK_AGAIN_MS);
    await new Promise<void>((resolve) => (this.resume = resolve));
    clearTimeout(timer);
  }

  wake(): void {
    this.stale = true;
    this.resume?.();
  }
}
