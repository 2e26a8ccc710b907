// What the runs that this host does not own are waiting for. Each event is read once, however often this is asked.
import { setImmediate as breathe } from 'node:timers/promises';
import { RunState } from '../../../domain/run/run-state';
import { waitOf } from '../../../domain/run/waits';
import { pagesOf } from '../../../journal/reader';
import type { Wait } from '../../../protocol/commands/runs';
import type { EventSource } from '../../../protocol/events/event-source';
import type { RunSummary } from '../../../protocol/events/events';
import type { ThreadParts } from '../../threads';

type Unended = Pick<RunSummary, 'run_id' | 'status' | 'last_seq'>;

/** Only a run that is going on keeps its state, to fold the next events into. */
const known = new Map<string, { last_seq: number; wait?: Wait; state?: RunState }>();

async function readWait(source: EventSource, run: Unended): Promise<Wait | undefined> {
  const { run_id, status, last_seq } = run;
  const before = known.get(run_id);
  if (before?.last_seq === last_seq) return before.wait;
  const stored = source.run(run_id);
  if (!stored) return undefined;
  const state = before?.state ?? RunState.from(source.events(stored.id, 0, 1));
  for (const page of pagesOf(source, run, state.lastSeq)) {
    for (const event of page) state.apply(event);
    await breathe();
  }
  const wait = waitOf(state);
  known.set(run_id, { last_seq: state.lastSeq, wait, state: status === 'running' ? state : undefined });
  return wait;
}

/** A run that cannot be read hides no other. Whoever opens it is told. */
async function readWaits(source: EventSource, runs: Unended[]): Promise<Map<string, Wait | undefined>> {
  const waits = new Map<string, Wait | undefined>();
  for (const run of runs) waits.set(run.run_id, await readWait(source, run).catch(() => undefined));
  for (const runId of known.keys()) if (!waits.has(runId)) known.delete(runId);
  return waits;
}

export const jobs = ({ journal }: ThreadParts) => ({ read: (runs: Unended[]) => readWaits(journal(), runs) });
