// Reads and damages a data folder's journal behind the engine's back.
import { closeSync, openSync, writeSync } from 'node:fs';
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

export const PAGE = 4096;

export function damagePage(home: string, page: number) {
  const file = openSync(journalOf(home), 'r+');
  writeSync(file, Buffer.alloc(PAGE, 0xa5), 0, PAGE, (page - 1) * PAGE);
  closeSync(file);
}

/** Overwrites the first page of a table or an index, as a failing disk might. No host may have the journal open. */
export async function damageRootOf(home: string, name: string) {
  const sql = 'SELECT rootpage FROM sqlite_schema WHERE name = ?';
  damagePage(home, (await withSqlite(journalOf(home), (sqlite) => sqlite.prepare(sql).get(name))).rootpage);
}
