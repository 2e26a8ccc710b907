// The journal's files in the data folder.
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { OWNER_ONLY } from '../disk/private-folder';
import { fail, toProblem } from '../domain/problem';
import { damaged, freeBytes, isBusy } from './faults';

/** Room for one checkpoint of the write-ahead log, and then for a deletion. */
const RESERVE_BYTES = 8 * 1024 * 1024;
const LOCK_WAIT_MS = 3000;
const MARK_TEXT = 'While this file is here, Muster takes a missing or empty journal.sqlite for damage.\n';

export const journalIn = (home: string): string => join(home, 'journal.sqlite');
export const backupsIn = (home: string): string => join(home, 'backups');
const markIn = (home: string): string => join(home, 'journal.exists');
const reserveIn = (home: string): string => join(home, 'journal.reserve');

export function journalFiles(home: string): string[] {
  return ['', '-wal', '-shm'].map((ending) => journalIn(home) + ending);
}

const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

export function journalBytes(home: string): number {
  return journalFiles(home).reduce((sum, file) => sum + sizeOf(file), 0);
}

export function backupBytes(home: string): number {
  const folder = backupsIn(home);
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return names.reduce((sum, name) => sum + sizeOf(join(folder, name)), 0);
}

export const wasMade = (home: string): boolean => existsSync(markIn(home));

/** SQLite would take a missing or empty file for a new journal, and start afresh without a word. */
export function requireJournalIfMade(home: string): void {
  const file = journalIn(home);
  if (wasMade(home) && sizeOf(file) === 0)
    throw damaged(file, existsSync(file) ? 'the file is empty' : 'the file is missing');
}

/** Marks that there is a journal, and sets room aside. A disk that has none must not stop Muster from opening. */
export function provide(home: string): void {
  try {
    if (!wasMade(home)) writeFileSync(markIn(home), MARK_TEXT);
    if (sizeOf(reserveIn(home)) === RESERVE_BYTES || freeBytes(home) < 3 * RESERVE_BYTES) return;
    // Random, since a file system may compress zeros to nothing.
    writeFileSync(reserveIn(home), randomBytes(RESERVE_BYTES), { mode: OWNER_ONLY.file });
  } catch {
    // The next start, or the next deletion, tries again.
  }
}

/** Opening the journal and deleting from it both need room, just when the disk is full. So some is kept for that. */
export function usingReserve<T>(home: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (toProblem(error).code !== 'disk_full' || !existsSync(reserveIn(home))) throw error;
    rmSync(reserveIn(home), { force: true });
    return work();
  }
}

/**
 * Every host holds this lock `shared`. An upgrade or repair holds it `alone`, so that nobody writes an old format
 * into a new journal, or to a file that was set aside. Gives the function that lets go.
 */
export function lockFolder(home: string, mode: 'shared' | 'alone'): () => void {
  mkdirSync(join(home, 'hosts'), { recursive: true });
  const lock = new DatabaseSync(join(home, 'hosts', 'folder'), { timeout: LOCK_WAIT_MS });
  try {
    lock.exec('PRAGMA journal_mode = MEMORY');
    lock.exec(mode === 'alone' ? 'BEGIN EXCLUSIVE' : 'BEGIN; SELECT count(*) FROM sqlite_schema');
    return () => lock.close();
  } catch (error) {
    lock.close();
    if (!isBusy(error)) throw error;
    const [message, hint] =
      mode === 'alone'
        ? [
            `Another Muster window or command is using ${home}.`,
            'An upgrade or repair needs the journal to itself. Close the other, and try again.',
          ]
        : [`The journal in ${home} is being upgraded or repaired.`, 'Try again when that is done.'];
    return fail('conflict', message, { retryable: true, hint });
  }
}
