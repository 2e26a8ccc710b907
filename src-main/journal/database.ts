import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { makePrivateFile } from '../disk/private-folder';
import { SqliteFile } from '../disk/sqlite';
import { fail } from '../domain/problem';
import { guarded, isBusy } from './faults';
import { MIGRATIONS, MIGRATION_FUNCTIONS } from './schema';

export type Value = string | number | null;

const BUSY_TIMEOUT_MS = 10_000;

export function requireKnownFormat(file: string, version: number): void {
  if (version <= MIGRATIONS.length) return;
  fail(
    'data_too_new',
    `${file} was written by a newer Muster (format ${version}; this one reads up to ${MIGRATIONS.length}).`,
    { hint: 'Update Muster, or set MUSTER_HOME to another folder. Nothing was changed.' },
  );
}

/** The SQLite file that every host of one data folder shares. */
export class Database extends SqliteFile {
  private readonly sqlite: DatabaseSyncInstance;

  private constructor(
    readonly file: string,
    readOnly: boolean,
  ) {
    super();
    this.sqlite = guarded(file, () => new DatabaseSync(file, { readOnly, timeout: BUSY_TIMEOUT_MS }));
  }

  /** In whatever format it has, short of a newer one. */
  static connect(file: string): Database {
    makePrivateFile(file);
    const database = new Database(file, false);
    return database.closingOnFailure(() => {
      // Only an empty file can take this setting, which lets deleted runs give their space back.
      if (database.version() === 0) database.exec('PRAGMA auto_vacuum = INCREMENTAL');
      guarded(file, () => database.useWriteAheadLog());
      // Without `fullfsync`, a sync on macOS leaves the data in the drive's own cache.
      database.exec('PRAGMA synchronous = NORMAL; PRAGMA fullfsync = ON; PRAGMA secure_delete = FAST');
    });
  }

  /** In the present format, which an empty file is given. */
  static open(file: string): Database {
    const database = Database.connect(file);
    return database.closingOnFailure(() => {
      const version = database.version();
      if (version === 0) database.migrate();
      else if (version < MIGRATIONS.length) fail('data_too_old', `${file} must be upgraded first.`);
    });
  }

  /** A connection that only reads. */
  static read(file: string): Database {
    return new Database(file, true);
  }

  /** Gives the row's id. A column that is undefined keeps its default. */
  insert(table: string, row: Record<string, Value | undefined>): number {
    const names = Object.keys(row).filter((name) => row[name] !== undefined);
    const sql = `INSERT INTO ${table} (${names.join()}) VALUES (${names.map(() => '?').join()})`;
    return this.run(sql, ...names.map((name) => row[name] as Value)).id;
  }

  /** For JSON that was stored here, so that a garbled value is reported as damage. */
  parse<T>(json: string | null): T {
    return guarded(this.file, () => JSON.parse(json ?? 'null') as T);
  }

  synced<T>(work: () => T): T {
    return this.transaction(work, { synced: true });
  }

  version(): number {
    const version = this.number('PRAGMA user_version');
    requireKnownFormat(this.file, version);
    return version;
  }

  /** Applies all of the missing migrations, or none. */
  migrate(upTo = MIGRATIONS.length): void {
    for (const [name, work] of Object.entries(MIGRATION_FUNCTIONS)) this.sqlite.function(name, work);
    this.synced(() => {
      // Read under the lock: another host may have started at the same moment.
      for (const migration of MIGRATIONS.slice(this.version(), upTo)) this.exec(migration);
      this.exec(`PRAGMA user_version = ${upTo}`);
    });
  }

  close(): void {
    this.forgetStatements();
    this.sqlite.close();
  }

  protected using<T>(work: (sqlite: DatabaseSyncInstance) => T): T {
    return guarded(this.file, () => work(this.sqlite));
  }

  private closingOnFailure(work: () => void): Database {
    try {
      work();
      return this;
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** SQLite's busy time-out does not cover this switch, which two hosts race for on a new data folder. */
  private useWriteAheadLog(): void {
    const deadline = Date.now() + BUSY_TIMEOUT_MS;
    for (;;) {
      try {
        return this.sqlite.exec('PRAGMA journal_mode = WAL');
      } catch (error) {
        if (!isBusy(error) || Date.now() > deadline) throw error;
      }
    }
  }
}
