// Keeps the store within its size, and takes deleted runs out of it. Call these exclusively.
import { randomUUID } from 'node:crypto';
import { LIMITS, type VersionStore } from './store';

/** Pruning reads the whole store, so it frees more than is needed at once. */
const SHARE_AFTER_PRUNING = 0.8;

const SEEN_BY_A_STEP = `EXISTS (
  SELECT 1 FROM steps WHERE steps.folder = (SELECT path FROM folders WHERE id = files.folder) AND NOT pruned
    AND (open IS NOT NULL OR last_generation >= since) AND (until IS NULL OR first_generation < until))`;

/** What a scan that is under way relies on, although no step may have it yet. */
export interface Spared {
  runId: string;
  root: string;
  hashes: Set<string>;
}

/** Deletes what no step needs. */
function collect(store: VersionStore, { root = '', hashes = new Set() }: Partial<Spared> = {}): void {
  store.run(
    'DELETE FROM folders WHERE path <> ? AND path NOT IN (SELECT folder FROM steps WHERE NOT pruned)',
    root,
  );
  store.run(`DELETE FROM files WHERE until IS NOT NULL AND NOT ${SEEN_BY_A_STEP}`);
  // The latest generation must list every file, but need not have its bytes.
  store.run(
    `UPDATE files SET entry = json_remove(entry, '$.hash') 
     WHERE until IS NULL AND folder NOT IN (SELECT id FROM folders WHERE path = ?) AND NOT ${SEEN_BY_A_STEP}`,
    root,
  );
  store.run('UPDATE folders SET epoch = ? || id', randomUUID());
  store.run(
    `DELETE FROM contents WHERE hash IN (
       SELECT hash FROM contents
       EXCEPT SELECT entry ->> 'hash' FROM files
       EXCEPT SELECT before ->> 'hash' FROM changes JOIN steps ON step = steps.id WHERE NOT pruned
       EXCEPT SELECT after ->> 'hash' FROM changes JOIN steps ON step = steps.id WHERE NOT pruned
       EXCEPT SELECT value FROM json_each(?))`,
    JSON.stringify([...hashes]),
  );
}

/**
 * Gives up the versions of the runs that were used longest ago, until `bytes` more fit. Runs with an open step stay.
 * Says whether they fit. Call it in a transaction.
 */
export function makeRoom(store: VersionStore, bytes: number, spared: Spared): boolean {
  const fitsIn = (share: number): boolean => store.usedBytes() + bytes <= LIMITS.storeBytes * share;
  if (fitsIn(1)) return true;
  const runs = store.all<{ run_id: string }>(
    'SELECT run_id FROM steps WHERE NOT pruned AND run_id <> ? GROUP BY run_id HAVING count(open) = 0 ORDER BY max(id)',
    spared.runId,
  );
  for (let count = 1; runs.length > 0 && !fitsIn(SHARE_AFTER_PRUNING); count = Math.ceil(count * 1.5)) {
    for (const { run_id } of runs.splice(0, count))
      store.run('UPDATE steps SET pruned = 1 WHERE run_id = ?', run_id);
    collect(store, spared);
  }
  return fitsIn(1);
}

/** Deletes the runs' steps and versions, and gives the space back to the disk. */
export function forgetRuns(store: VersionStore, runIds: string[]): void {
  store.transaction(() => {
    for (const runId of runIds) store.run('DELETE FROM steps WHERE run_id = ?', runId);
    collect(store);
  });
  store.exec('PRAGMA incremental_vacuum; PRAGMA busy_timeout = 500; PRAGMA wal_checkpoint(TRUNCATE)');
}
