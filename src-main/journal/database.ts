import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { ProblemError, fail, problem, toProblem } from '../protocol/problem';
import { MIGRATIONS } from './schema';

type Value = string | number | null;

const BUSY_TIMEOUT_MS = 10_000;

/** The SQLite file that every host of one data folder shares. */
export class Database {
  private readonly statements = new Map<string, StatementSyncInstance>();

  private constructor(
    private readonly sqlite: DatabaseSyncInstance,
    private readonly file: string,
  ) {}

  static open(file: string): Database {
    let sqlite: DatabaseSyncInstance | undefined;
    try {
      sqlite = new DatabaseSync(file, { timeout: BUSY_TIMEOUT_MS });
      const database = new Database(sqlite, file);
      database.migrate();
      return database;
    } catch (error) {
      sqlite?.close();
      throw storageError(error, file);
    }
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.use(sql, (statement) => statement.all(...values) as Row[]);
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  run(sql: string, ...values: Value[]): { changes: number; id: number } {
    const { changes, lastInsertRowid } = this.use(sql, (statement) => statement.run(...values));
    return { changes: Number(changes), id: Number(lastInsertRowid) };
  }

  /** Every commit survives a crash of the process. A `synced` one also survives a loss of power. */
  transaction<T>(work: () => T, { synced = false } = {}): T {
    if (synced) this.sqlite.exec('PRAGMA synchronous = FULL');
    try {
      this.run('BEGIN IMMEDIATE');
      const result = work();
      this.run('COMMIT');
      return result;
    } finally {
      if (this.sqlite.isTransaction) this.sqlite.exec('ROLLBACK');
      if (synced) this.sqlite.exec('PRAGMA synchronous = NORMAL');
    }
  }

  /** Changes whenever another host commits. */
  foreignVersion(): number {
    return this.pragma('data_version');
  }

  close(): void {
    this.sqlite.close();
  }

  private use<T>(sql: string, work: (statement: StatementSyncInstance) => T): T {
    try {
      const statement = this.statements.get(sql) ?? this.sqlite.prepare(sql);
      this.statements.set(sql, statement);
      return work(statement);
    } catch (error) {
      throw storageError(error, this.file);
    }
  }

  private pragma(name: string): number {
    return this.get<Record<string, number>>(`PRAGMA ${name}`)?.[name] ?? 0;
  }

  private checkedVersion(): number {
    const version = this.pragma('user_version');
    if (version <= MIGRATIONS.length) return version;
    return fail(
      'data_too_new',
      `${this.file} was written by a newer Muster (format ${version}; this one reads up to ${MIGRATIONS.length}).`,
      { hint: 'Update Muster, or set MUSTER_HOME to another folder. Nothing was changed.' },
    );
  }

  private migrate(): void {
    const version = this.checkedVersion();
    // Only an empty file can take this setting, which lets deleted runs give their space back.
    if (version === 0) this.sqlite.exec('PRAGMA auto_vacuum = INCREMENTAL');
    this.useWriteAheadLog();
    this.sqlite.exec('PRAGMA synchronous = NORMAL');
    if (version === MIGRATIONS.length) return;
    this.transaction(() => {
      // Read again under the lock: another host may have started at the same moment.
      for (const migration of MIGRATIONS.slice(this.checkedVersion())) this.sqlite.exec(migration);
      this.sqlite.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
    });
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

export function isBusy(error: unknown): boolean {
  return error instanceof Error && /database is locked/.test(error.message);
}

function storageError(error: unknown, file: string): ProblemError {
  if (error instanceof ProblemError) return error;
  return new ProblemError(
    problem('journal_failed', `The journal ${file} cannot be used: ${toProblem(error).message}.`, {
      retryable: true,
      hint: 'If the disk is full, free some space. If the file is damaged, restore it from a backup, or move it away to start an empty one. Muster never resets it.',
    }),
  );
}
