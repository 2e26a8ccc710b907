import type { RunEvent } from './events';

export interface StoredRun {
  /** The journal's own number for it, which is never given to another run. */
  id: number;
  run_id: string;
  last_seq: number;
}

/** The journal, as those who only read it see it. */
export interface EventSource {
  run(runId: string): StoredRun | undefined;
  /** Newest first. */
  runs(): StoredRun[];
  /** `like` is an SQL pattern, with `!` as its escape, that an event's stored JSON must match. */
  events(run: number, after: number, upTo: number, like?: string): RunEvent[];
}
