import type { DatabaseSyncInstance, StatementSyncInstance } from '@photostructure/sqlite';

type Value = string | number | null | Uint8Array;

/** Statements and transactions on a SQLite file. Each statement is prepared once. */
export abstract class SqliteFile {
  private readonly statements = new Map<string, StatementSyncInstance>();

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.using((sqlite) => this.prepared(sqlite, sql).all(...values) as Row[]);
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** The first column of each row. */
  column<T>(sql: string, ...values: Value[]): T[] {
    return this.all<object>(sql, ...values).map((row) => Object.values(row)[0] as T);
  }

  /** For a query of one number. Without a row, it is 0. */
  number(sql: string, ...values: Value[]): number {
    return this.column<number>(sql, ...values)[0] ?? 0;
  }

  /** `id` is that of the row that it inserted. */
  run(sql: string, ...values: Value[]): { changes: number; id: number } {
    const { changes, lastInsertRowid } = this.using((sqlite) => this.prepared(sqlite, sql).run(...values));
    return { changes: Number(changes), id: Number(lastInsertRowid) };
  }

  exec(sql: string): void {
    this.using((sqlite) => sqlite.exec(sql));
  }

  /** Every commit survives a kill. A `synced` one, with all before it, also survives a loss of power. */
  transaction<T>(work: () => T, { synced = false } = {}): T {
    if (synced) this.exec('PRAGMA synchronous = FULL');
    try {
      this.run('BEGIN IMMEDIATE');
      const result = work();
      this.run('COMMIT');
      return result;
    } finally {
      this.using((sqlite) => sqlite.isTransaction && sqlite.exec('ROLLBACK'));
      if (synced) this.exec('PRAGMA synchronous = NORMAL');
    }
  }

  /** The driver keeps a closed connection's files open until its statements have been collected. */
  protected forgetStatements(): void {
    this.statements.clear();
  }

  /** All use of the connection passes here, so this is where a failure can be put in words. */
  protected abstract using<T>(work: (sqlite: DatabaseSyncInstance) => T): T;

  private prepared(sqlite: DatabaseSyncInstance, sql: string): StatementSyncInstance {
    const statement = this.statements.get(sql) ?? sqlite.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}
