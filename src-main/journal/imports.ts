import { fail } from '../domain/problem';
import type { EventOf, RunEvent } from '../protocol/events/events';
import type { Database } from './database';
import { insertEvents, insertRun } from './rows';
import { NEXT_CHANGE } from './schema';

const EVENTS_PER_COMMIT = 500;
/** Between commits, so that the runs which are going on get the write lock. */
const PAUSE_MS = 4;

/**
 * Stores a run from elsewhere. It blocks, so it is for a worker thread. The run counts as ended from its first
 * commit, and its approvals are not listed, so no host can take it up even if this is cut short.
 */
export function storeImported(
  database: Database,
  runId: string,
  start: EventOf<'run_started'>,
  rest: RunEvent[],
): void {
  const end = rest.at(-1);
  if (end?.type !== 'run_finished') fail('internal', 'An imported run must have an end.');
  const run = database.transaction(() => {
    const id = insertRun(database, start, {
      run_id: runId,
      status: 'cancelled',
      ended_at: end.at,
      last_seq: 1,
    });
    insertEvents(database, id, [start]);
    return id;
  });
  for (let at = 0; at < rest.length; at += EVENTS_PER_COMMIT) {
    const events = rest.slice(at, at + EVENTS_PER_COMMIT);
    const isLast = events.at(-1) === end;
    const write = (): void => {
      const { changes } = database.run(
        `UPDATE runs SET last_seq = ?, status = ?, change = ${isLast ? NEXT_CHANGE : 0} WHERE id = ?`,
        1 + at + events.length,
        isLast ? end.status : 'cancelled',
        run,
      );
      if (changes === 0) fail('not_found', 'The run was deleted while it was being imported.');
      insertEvents(database, run, events);
    };
    database.transaction(write, { synced: isLast });
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
  }
}
