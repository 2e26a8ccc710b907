// The SQLite file that holds the versions of users' files. Agents and engines of one data folder all write to it.
//
// It holds contents by their hash, a history of each workspace, and each step's changes. It is apart from the journal
// because an agent must store a version before it acts, and because its size is capped.
//
// A write records both versions, replaces the file and confirms, all under the store's lock, so no scan sees it half
// made. A command is an open step between two scans. An open step holds a file lock, so whoever next visits the
// workspace knows that it was killed, and makes its second scan.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { SqliteFile } from '../../disk/sqlite';
import { fail, toProblem } from '../../domain/problem';
import { underLock } from '../lock';
import { storeFile } from './layout';

const MIB = 2 ** 20;
const BUSY_TIMEOUT_MS = 10_000;
const FORMAT = 1;

export const LIMITS = { fileBytes: 64 * MIB, workspaceBytes: 1024 * MIB, storeBytes: 2048 * MIB };

const SCHEMA = `
  CREATE TABLE contents (hash TEXT PRIMARY KEY, data BLOB NOT NULL);

  -- A workspace. Its generation rises with each change to its files, and its epoch is new after rows were pruned.
  CREATE TABLE folders (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, generation INTEGER NOT NULL, epoch TEXT NOT NULL);

  -- What was at a path from one generation up to another. touched is the last one that wrote the row.
  CREATE TABLE files (
    folder INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE,
    path TEXT NOT NULL,
    since INTEGER NOT NULL,
    until INTEGER,
    touched INTEGER NOT NULL,
    entry TEXT NOT NULL
  );
  CREATE UNIQUE INDEX files_now ON files (folder, path) WHERE until IS NULL;
  CREATE INDEX files_by_touch ON files (folder, touched);

  CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    folder TEXT NOT NULL,
    key TEXT NOT NULL,
    agent_id TEXT NOT NULL,
    title TEXT NOT NULL,
    at INTEGER NOT NULL,
    first_generation INTEGER,
    last_generation INTEGER,
    open TEXT,
    pruned INTEGER NOT NULL DEFAULT 0
  );
  CREATE INDEX steps_by_run ON steps (run_id);
  CREATE INDEX steps_by_folder ON steps (folder);
  CREATE INDEX steps_open ON steps (folder) WHERE open IS NOT NULL;

  CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    step INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE,
    path TEXT NOT NULL,
    before TEXT NOT NULL,
    after TEXT NOT NULL,
    doubt TEXT,
    pending INTEGER NOT NULL DEFAULT 0,
    undone_by INTEGER
  );
  CREATE INDEX changes_by_step ON changes (step);
  CREATE INDEX changes_undone ON changes (path) WHERE undone_by IS NOT NULL;
  CREATE INDEX changes_pending ON changes (step) WHERE pending;

  -- What a run changes once it holds local-only text is local only too, and stays so when the run is deleted.
  CREATE TABLE local_runs (run_id TEXT PRIMARY KEY);
  CREATE TABLE local_files (folder TEXT NOT NULL, path TEXT NOT NULL, PRIMARY KEY (folder, path));
  CREATE TRIGGER keep_local AFTER INSERT ON changes WHEN NEW.after ->> 'kind' IN ('file', 'skipped') BEGIN
    INSERT OR IGNORE INTO local_files
      SELECT folder, NEW.path FROM steps JOIN local_runs USING (run_id) WHERE id = NEW.step;
  END;
  PRAGMA user_version = ${FORMAT};`;

function failWith(error: unknown, file: string): never {
  const { message } = toProblem(error);
  if (/disk is full|ENOSPC|EDQUOT/.test(message)) {
    const details = { retryable: true, hint: 'Free some disk space, or delete old runs.' };
    fail('disk_full', `There is no room left to keep file versions in ${file}.`, details);
  }
  const hint = `If it is damaged, delete ${dirname(file)}. Earlier runs can then no longer be undone.`;
  return fail('save_failed', `The file versions in ${file} cannot be used: ${message}.`, { hint });
}

export class VersionStore extends SqliteFile {
  private readonly file: string;
  private connection?: DatabaseSyncInstance;

  private constructor(readonly dataFolder: string) {
    super();
    this.file = storeFile(dataFolder);
  }

  static exists(dataFolder: string): boolean {
    return existsSync(storeFile(dataFolder));
  }

  /** Opens the store for as long as `work` takes, and makes it if need be. */
  static async use<T>(dataFolder: string, work: (store: VersionStore) => T | Promise<T>): Promise<T> {
    const store = new VersionStore(dataFolder);
    try {
      if (!VersionStore.exists(dataFolder) || store.format() !== FORMAT)
        await store.exclusively(async () => store.create());
      return await work(store);
    } finally {
      store.connection?.close();
    }
  }

  /**
   * All writing happens in here, and so does each change to a file that Muster makes itself. So no scan sees such a
   * change half made. A file's turn is taken before this, never inside it.
   */
  exclusively<T>(work: () => Promise<T>): Promise<T> {
    return underLock(join(this.dataFolder, 'locks', 'versions.lock'), 'the file versions', work);
  }

  usedBytes(): number {
    return this.number(`SELECT (page_count - freelist_count) * page_size
      FROM pragma_page_count, pragma_freelist_count, pragma_page_size`);
  }

  protected using<T>(work: (sqlite: DatabaseSyncInstance) => T): T {
    return this.guarded(() => work(this.sqlite));
  }

  private get sqlite(): DatabaseSyncInstance {
    if (this.connection) return this.connection;
    this.connection = new DatabaseSync(this.file, { timeout: BUSY_TIMEOUT_MS });
    this.connection.exec(
      'PRAGMA synchronous = NORMAL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON; PRAGMA secure_delete = FAST',
    );
    return this.connection;
  }

  private format(): number {
    const format = this.number('PRAGMA user_version');
    if (format > FORMAT)
      fail('data_too_new', `${this.file} was written by a newer Muster.`, { hint: 'Update Muster.' });
    return format;
  }

  private create(): void {
    this.guarded(() => {
      mkdirSync(dirname(this.file), { recursive: true, mode: 0o700 });
      // SQLite gives its other files the mode of this one.
      if (!existsSync(this.file)) writeFileSync(this.file, '', { mode: 0o600 });
    });
    if (this.format() === FORMAT) return;
    this.exec('PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL');
    this.transaction(() => this.exec(SCHEMA));
  }

  private guarded<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      return failWith(error, this.file);
    }
  }
}
