// All that is done on the reading thread. A job's input and result are copied between threads, so both are plain data.
import type { EventSource } from '../../../protocol/events/event-source';
import type { ExcerptQuery, RowsQuery, SearchTextQuery } from '../../../protocol/views/trace';
import type { TimelineQueries } from '../../../trace/outlines';
import type { JobThread } from '../../job-thread';
import { DEBUGGER_JOBS } from '../forks/jobs';
import { readWaits } from '../waits/jobs';

interface Reading {
  source: EventSource;
  library: TimelineQueries;
}

/** Jobs share one thread, so a long one must yield now and then. */
export const JOBS = {
  ...DEBUGGER_JOBS,
  rows: ({ library }: Reading, query: RowsQuery) => library.rows(query),
  excerpt: ({ library }: Reading, query: ExcerptQuery) => library.excerpt(query),
  detail: ({ library }: Reading, row: { run_id: string; seq: number }) => library.detail(row),
  diagnose: ({ library }: Reading, run: { run_id: string }) => library.diagnose(run),
  search: ({ library }: Reading, query: SearchTextQuery) => library.search(query),
  follow: ({ library }: Reading, run: { run_id: string }) => library.follow(run),
  waits: readWaits,
  sweep: ({ library }: Reading, _nothing: null) => library.sweep(),
};

export type JobName = keyof typeof JOBS;
export type ReadingThread = JobThread<typeof JOBS>;
