// The debugger's work on the reading thread.
import { setImmediate as breathe } from 'node:timers/promises';
import { fail } from '../../../domain/problem';
import type { EventSource } from '../../../protocol/events/event-source';
import type { RunEvent, RunSummary } from '../../../protocol/events/events';
import { MAX } from '../../../protocol/limits';
import type { Comparison } from '../../../protocol/views/comparison';
import { type Recorded, compareRuns } from './compare';
import { previewFork } from './preview';

type Reading = { source: EventSource };

/** The run as far as its summary goes, even if it has grown since. */
async function recorded(source: EventSource, run: RunSummary): Promise<Recorded> {
  const { id } = source.run(run.run_id) ?? fail('not_found', `There is no run "${run.run_id}".`);
  const events: RunEvent[] = [];
  for (let after = 0; after < run.last_seq; after += MAX.eventsPerPage) {
    events.push(...source.events(id, after, Math.min(after + MAX.eventsPerPage, run.last_seq)));
    await breathe();
  }
  if (events.length < run.last_seq)
    fail('not_found', `Run ${run.run_id} was deleted while it was being read.`);
  return { run, events };
}

export const DEBUGGER_JOBS = {
  compare: async ({ source }: Reading, { a, b }: { a: RunSummary; b: RunSummary }): Promise<Comparison> =>
    compareRuns(await recorded(source, a), await recorded(source, b)),

  previewFork: async (
    { source }: Reading,
    { run, seq }: { run: RunSummary; seq: number },
  ): Promise<ReturnType<typeof previewFork>> => previewFork((await recorded(source, run)).events, seq),
};
