// Deletes the versions and copies that no run needs.
import { chmodSync, existsSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { CHECK_CHAT } from '../../../domain/checks';
import type { JournalReader } from '../../../journal/reader';
import { copiesFolder, copyAround, markOfNewCopy, markOfWholeCopy } from '../../../workspace/versions/layout';
import { forgetRuns } from '../../../workspace/versions/prune';
import { namesIn, scan } from '../../../workspace/versions/scan';
import { stepsOf } from '../../../workspace/versions/steps';
import type { VersionStore } from '../../../workspace/versions/store';

/** A copy or a step that no run has after this long was left by a crash, or by a trial of a skill. */
const ABANDONED_MS = 3_600_000;
const KEPT_CHECK_COPIES = 5;
const OWNER = 0o700;

/** Also where a command has made folders read-only, as Go does. Gives the bytes that it held. */
export async function removeFolder(root: string, dataFolder: string): Promise<number> {
  for (const opened = new Set<string>(); ;) {
    const entries = await scan({ root, dataFolder }, Infinity, { whole: true });
    const closed = entries.filter(
      ({ kind, mode, path }) => kind === 'folder' && (mode & OWNER) !== OWNER && !opened.has(path),
    );
    for (const { path } of closed) {
      opened.add(path);
      chmodSync(join(root, path), OWNER);
    }
    if (closed.length > 0) continue;
    await rm(root, { recursive: true, force: true });
    return entries.reduce((sum, { size }) => sum + size, 0);
  }
}

/** Checks run many times, so only the latest keep their copy, and those in which the user has done something. */
export async function trimCheckCopies(store: VersionStore, journal: JournalReader): Promise<void> {
  const home = store.dataFolder;
  const runs = journal.runsInCopies();
  const untouched = runs.filter(
    ({ run_id, chat_id, workspace, ended }) =>
      ended &&
      chat_id.startsWith(CHECK_CHAT) &&
      existsSync(markOfWholeCopy(home, run_id)) &&
      !runs.some((other) => other.workspace === workspace && other.run_id !== run_id) &&
      !stepsOf(store, run_id).some(({ kind }) => kind === 'undo'),
  );
  for (const { run_id } of untouched.slice(KEPT_CHECK_COPIES)) {
    await rm(markOfWholeCopy(home, run_id), { force: true });
    await removeFolder(join(copiesFolder(home), run_id), home);
  }
}

/** `deleted` are the runs that have just gone. Gives the size of the copies that went with them. */
export async function sweep(store: VersionStore, journal: JournalReader, deleted: string[]): Promise<number> {
  const home = store.dataFolder;
  const longAgo = Date.now() - ABANDONED_MS;
  const gone = new Set(deleted);
  const names = namesIn(copiesFolder(home));
  const markedAt = (name: string): number =>
    statSync(markOfNewCopy(home, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  // The marks are read before the journal, where a run appears before its mark goes.
  const settled = names.filter(
    (name) => !name.startsWith('.') && (gone.has(name) || markedAt(name) < longAgo),
  );
  const used = new Set(
    settled.length > 0 ? journal.runsInCopies().map(({ workspace }) => copyAround(home, workspace)) : [],
  );
  const runs = store
    .all<{ run_id: string; at: number }>('SELECT run_id, max(at) AS at FROM steps GROUP BY run_id')
    .flatMap(({ run_id, at }) =>
      gone.has(run_id) || (at < longAgo && !journal.run(run_id)) ? [run_id] : [],
    );
  let bytes = 0;
  try {
    for (const name of settled)
      if (!used.has(name)) bytes += await removeFolder(join(copiesFolder(home), name), home);
  } finally {
    if (runs.length > 0) await store.exclusively(async () => forgetRuns(store, runs));
  }
  return bytes;
}
