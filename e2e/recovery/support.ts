import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { finishClosing } from '../../src-main/journal/closing';

export const journalOf = (home: string) => join(home, 'journal.sqlite');

export async function withSqlite<T>(file: string, work: (sqlite: DatabaseSyncInstance) => T): Promise<T> {
  const sqlite = new DatabaseSync(file, { timeout: 10_000 });
  const result = work(sqlite);
  sqlite.close();
  await finishClosing();
  return result;
}

const PAGE = 4096;

export function wreckPage(home: string, page: number) {
  const file = openSync(journalOf(home), 'r+');
  writeSync(file, Buffer.alloc(PAGE, 0xa5), 0, PAGE, (page - 1) * PAGE);
  closeSync(file);
}

/** Overwrites the first page of a table or an index, as a failing disk might. No host may have the journal open. */
export async function wreckRootOf(home: string, name: string) {
  const sql = 'SELECT rootpage FROM sqlite_schema WHERE name = ?';
  wreckPage(home, (await withSqlite(journalOf(home), (sqlite) => sqlite.prepare(sql).get(name))).rootpage);
}

/** The page with the text's second copy, which lies in mid-run where each copy takes over half a page. */
export function wreckPageWith(home: string, text: string) {
  const bytes = readFileSync(journalOf(home));
  wreckPage(home, Math.floor(bytes.indexOf(text, bytes.indexOf(text) + 1) / PAGE) + 1);
}

export const HAS_PRLIMIT = spawnSync('prlimit', ['--version']).status === 0;

/** The kernel then refuses this process any write past that many bytes of a file. */
export function limitFileSize(pid: number, bytes: number | 'unlimited') {
  execFileSync('prlimit', ['--pid', String(pid), `--fsize=${bytes}:`]);
}
