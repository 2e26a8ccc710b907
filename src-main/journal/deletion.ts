// A run is deleted in two stages. It leaves every list at once, in one small transaction. Its events and their
// space then go piece by piece, on a worker thread, so that other runs can commit in between.
import { fail } from '../domain/problem';
import type { RunChoice } from '../protocol/views/storage';
import { Database } from './database';
import { journalIn, usingReserve } from './folder';
import { NEXT_CHANGE } from './schema';

const EVENTS_AT_ONCE = 200;
const PAGES_AT_ONCE = 256;
/** Long enough for every other host to have heard of a deletion. */
const REMEMBERED_MS = 60_000;
const HAS_EVENTS = 'EXISTS (SELECT 1 FROM events WHERE events.run = deleted_runs.run)';

interface Chosen {
  id: number;
  run_id: string;
  owner: string | null;
  ended_at: number | null;
}

function chosenBy(database: Database, choice: RunChoice): Chosen[] {
  const where = (clause: string, value: string | number): Chosen[] =>
    database.all(`SELECT id, run_id, owner, ended_at FROM runs WHERE ${clause}`, value);
  if ('chat_id' in choice) return where('chat_id = ?', choice.chat_id);
  if ('ended_before' in choice) return where('ended_at < ?', choice.ended_before);
  return [...new Set(choice.run_ids)].map(
    (id) =>
      where('run_id = ?', id)[0] ?? fail('not_found', `There is no run "${id}".`, { command: 'muster runs' }),
  );
}

/** Takes all of the chosen runs off the lists, or none. Gives their ids. */
export function unlist(
  database: Database,
  choice: RunChoice,
  isHeld: (runId: string, owner: string | null) => boolean,
): string[] {
  const work = (): string[] => {
    const runs = chosenBy(database, choice);
    for (const { id, run_id, owner, ended_at } of runs) {
      if (ended_at === null && isHeld(run_id, owner))
        fail('conflict', `Run ${run_id} is still going on.`, { hint: 'Stop it first. Nothing was deleted.' });
      database.run(`INSERT INTO deleted_runs VALUES (${NEXT_CHANGE}, ?, ?, ?)`, id, run_id, Date.now());
      database.run('DELETE FROM approvals WHERE run = ?', id);
      database.run('DELETE FROM feed WHERE run = ?', id);
      database.run('DELETE FROM runs WHERE id = ?', id);
    }
    database.run('DELETE FROM chats WHERE NOT EXISTS (SELECT 1 FROM runs WHERE chat_id = chats.chat_id)');
    // Only beside a newer entry, which keeps the count of changes from going back.
    if (runs.length > 0)
      database.run(`DELETE FROM deleted_runs WHERE at < ? AND NOT ${HAS_EVENTS}`, Date.now() - REMEMBERED_MS);
    return runs.map(({ run_id }) => run_id);
  };
  // Otherwise the events would go too, here and now.
  database.exec('PRAGMA foreign_keys = OFF');
  try {
    return database.synced(work);
  } finally {
    database.exec('PRAGMA foreign_keys = ON');
  }
}

/** The deleted runs whose events are still stored. */
export function unreclaimed(database: Database): number[] {
  return database.column(`SELECT run FROM deleted_runs WHERE ${HAS_EVENTS}`);
}

/** Gives the space of deleted runs back to the disk. `rest` waits, and says whether to go on; any later call does the rest. */
export function reclaim(home: string, rest: (ms: number) => boolean): void {
  const database = usingReserve(home, () => Database.open(journalIn(home)));
  const repeat = (piece: () => boolean): void => {
    // It rests for as long as it worked, so that other writers get their turn.
    for (let took = 0; rest(took);) {
      const began = performance.now();
      if (!usingReserve(home, piece)) return;
      took = performance.now() - began;
    }
  };
  const eraseSomeOf = (run: number): boolean =>
    database.run(
      'DELETE FROM events WHERE rowid IN (SELECT rowid FROM events WHERE run = ? ORDER BY seq LIMIT ?)',
      run,
      EVENTS_AT_ONCE,
    ).changes > 0;
  const shrink = (): boolean => {
    const before = database.number('PRAGMA freelist_count');
    database.exec(`PRAGMA incremental_vacuum(${PAGES_AT_ONCE})`);
    return database.number('PRAGMA freelist_count') < before;
  };
  try {
    for (const run of unreclaimed(database)) repeat(() => eraseSomeOf(run));
    repeat(shrink);
    // This holds up writers while it waits for readers. If it gives up, the next checkpoint shrinks the file.
    database.exec('PRAGMA busy_timeout = 500');
    usingReserve(home, () => database.exec('PRAGMA wal_checkpoint(TRUNCATE)'));
  } finally {
    database.close();
  }
}
