// The SQLite file of one folder's index. It is only a cache, so a damaged one is deleted and made again.
import { createHash } from 'node:crypto';
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { getLoadablePath } from 'sqlite-vec';
import { OWNER_ONLY, makePrivateFile } from '../../disk/private-folder';
import { SqliteFile } from '../../disk/sqlite';
import { attempt } from '../../domain/attempt';
import type { Bounds } from '../../workspace/bounds';

/** A part of each file's name. Raise it when the schema, the passages or the terms change. */
const FORMAT = 1;
const BUSY_TIMEOUT_MS = 30_000;

// A document is one version of a file, so a fork's copy of the folder shares all that it has not changed.
const SCHEMA = `
CREATE TABLE IF NOT EXISTS documents (
  id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL, version TEXT NOT NULL, unread TEXT, UNIQUE (path, version));
CREATE TABLE IF NOT EXISTS files (
  root TEXT NOT NULL, path TEXT NOT NULL, stamp TEXT NOT NULL, document INTEGER NOT NULL, PRIMARY KEY (root, path)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS files_by_document ON files (document);
CREATE TABLE IF NOT EXISTS passages (
  id INTEGER PRIMARY KEY AUTOINCREMENT, document INTEGER NOT NULL, hash TEXT NOT NULL, embeds INTEGER NOT NULL);
CREATE INDEX IF NOT EXISTS passages_by_document ON passages (document, hash);
CREATE TABLE IF NOT EXISTS texts (passage INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (heading, above, text, content = '', contentless_delete = 1, tokenize = ascii);
CREATE TABLE IF NOT EXISTS vectors (id INTEGER PRIMARY KEY, passage INTEGER NOT NULL, model TEXT NOT NULL, document INTEGER NOT NULL, vector BLOB NOT NULL);
CREATE UNIQUE INDEX IF NOT EXISTS vectors_by_passage ON vectors (passage, model);
CREATE TRIGGER IF NOT EXISTS document_gone AFTER DELETE ON documents BEGIN
  DELETE FROM passages WHERE document = old.id;
END;
CREATE TRIGGER IF NOT EXISTS passage_gone AFTER DELETE ON passages BEGIN
  DELETE FROM texts WHERE passage = old.id;
  DELETE FROM words WHERE rowid = old.id;
  DELETE FROM vectors WHERE passage = old.id;
END;
PRAGMA user_version = ${FORMAT};`;

export const indexesIn = (dataFolder: string): string => join(dataFolder, 'cache', 'search');

/** Teams that allow different secret files share no index. */
export function indexFileOf({ dataFolder, root, copiedFrom, allowedSecrets = [] }: Bounds): string {
  const key = createHash('sha256').update(JSON.stringify([FORMAT, copiedFrom ?? root, allowedSecrets]));
  return join(indexesIn(dataFolder), `${key.digest('hex').slice(0, 24)}.sqlite`);
}

const connections = new Map<string, { database: IndexDatabase; inode: number }>();

function release(file: string): void {
  connections.get(file)?.database.sqlite.close();
  connections.delete(file);
}

export function removeIndex(file: string): void {
  release(file);
  for (const ending of ['', '-wal', '-shm']) rmSync(file + ending, { force: true });
}

export class IndexDatabase extends SqliteFile {
  /** False where sqlite-vec has no build. */
  readonly hasVectors: boolean;

  private readonly remembered = new Map<string, { key: string; value: unknown }>();

  private constructor(readonly sqlite: DatabaseSyncInstance) {
    super();
    sqlite.enableLoadExtension(true);
    this.hasVectors = attempt(() => (sqlite.loadExtension(getLoadablePath()), true)) ?? false;
    sqlite.enableLoadExtension(false);
  }

  /**
   * The driver closes a connection only once its statements have been collected, so a thread keeps one for each file.
   * Another process may have deleted the file since.
   */
  static async use<T>(file: string, work: (database: IndexDatabase) => T | Promise<T>): Promise<T> {
    let held = connections.get(file);
    if (!held || held.inode !== statSync(file, { throwIfNoEntry: false })?.ino) {
      release(file);
      mkdirSync(dirname(file), { recursive: true, mode: OWNER_ONLY.folder });
      makePrivateFile(file);
      const sqlite = new DatabaseSync(file, { timeout: BUSY_TIMEOUT_MS, allowExtension: true });
      held = { database: new IndexDatabase(sqlite), inode: statSync(file).ino };
      connections.set(file, held);
    }
    try {
      held.database.prepare();
      return await work(held.database);
    } finally {
      attempt(() => held.database.exec('PRAGMA shrink_memory'));
    }
  }

  get bytes(): number {
    return this.number('SELECT page_count * page_size FROM pragma_page_count, pragma_page_size');
  }

  /** Asks again only when `input` is another than last time, or any process has changed the index. Not for transactions. */
  remember<T>(name: string, input: string[], ask: () => T): T {
    const version = [this.number('PRAGMA data_version'), this.number('SELECT total_changes()')];
    const key = JSON.stringify([version, input]);
    if (this.remembered.get(name)?.key !== key) this.remembered.set(name, { key, value: ask() });
    return this.remembered.get(name)?.value as T;
  }

  /** Deletes the documents that no file is any more. Call it inside a transaction. */
  dropUnused(): void {
    this.run('DELETE FROM documents WHERE id NOT IN (SELECT document FROM files)');
  }

  /** Leaves no word of what has been deleted in the file, or in its log. */
  scrub(): void {
    this.sqlite.exec(`INSERT INTO words (words) VALUES ('optimize'); PRAGMA wal_checkpoint(TRUNCATE)`);
  }

  /** Makes the tables of a file that is new. */
  prepare(): void {
    const { sqlite } = this;
    if (this.number('PRAGMA user_version') === 0) {
      sqlite.exec('PRAGMA auto_vacuum = FULL');
      // The time-out does not cover this switch. Of two processes that race for it, one wins for both.
      attempt(() => sqlite.exec('PRAGMA journal_mode = WAL'));
      this.transaction(() => sqlite.exec(SCHEMA));
    }
    sqlite.exec('PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA trusted_schema = ON');
  }

  protected using<T>(work: (sqlite: DatabaseSyncInstance) => T): T {
    return work(this.sqlite);
  }
}

export const isDamage = (error: unknown): boolean =>
  error instanceof Error && /malformed|not a database|corrupt/i.test(error.message);
