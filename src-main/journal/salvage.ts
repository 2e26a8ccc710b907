// Reads what a damaged SQLite file still holds. It goes by row id alone, since an index may be what is damaged.
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { attempt } from '../domain/attempt';
import type { Database, Value } from './database';
import { storageError } from './faults';

type Row = Record<string, Value>;

const ROWS_AT_ONCE = 100;
/** Past this many unreadable row ids running, the steps grow, so that the search for a readable one ends. */
const SINGLE_STEPS = 5000;

function* readableRows(source: DatabaseSyncInstance, table: string): Iterable<Row> {
  const query = source.prepare(
    `SELECT rowid AS row_id, * FROM ${table} WHERE rowid > ? ORDER BY rowid LIMIT ?`,
  );
  for (let after = 0, misses = 0, size = ROWS_AT_ONCE; after < Number.MAX_SAFE_INTEGER / 2;) {
    let rows: Row[];
    try {
      rows = query.all(after, size) as Row[];
    } catch {
      if (size === 1) after += ++misses > SINGLE_STEPS ? Math.ceil(1.01 ** (misses - SINGLE_STEPS)) : 1;
      size = 1;
      continue;
    }
    if (rows.length === 0) return;
    for (const { row_id: _, ...row } of rows) yield row;
    // A damaged page can hand out ids in any order.
    after = Math.max(after + 1, Number(rows.at(-1)?.row_id));
    misses = 0;
    size = Math.min(size * 2, ROWS_AT_ONCE);
  }
}

export class DamagedJournal {
  private constructor(
    private readonly sqlite: DatabaseSyncInstance,
    private readonly file: string,
    readonly version: number,
  ) {}

  /** Undefined where not even the list of its tables can be read. The file is not written. */
  static open(file: string): DamagedJournal | undefined {
    let sqlite: DatabaseSyncInstance | undefined;
    try {
      sqlite = new DatabaseSync(file, { readOnly: true, defensive: false });
      // With this, SQLite reads a file that is shorter than its header says.
      sqlite.exec('PRAGMA writable_schema = ON');
      sqlite.prepare('SELECT run FROM events LIMIT 0').all();
      return new DamagedJournal(
        sqlite,
        file,
        Number(sqlite.prepare('PRAGMA user_version').get()?.user_version),
      );
    } catch (error) {
      sqlite?.close();
      const cause = storageError(error, file);
      // A file that merely cannot be opened just now must not be taken for one with nothing in it.
      if (cause.problem.code === 'journal_damaged' || /no such table/.test(cause.message)) return undefined;
      throw cause;
    }
  }

  isIntact(): boolean {
    return attempt(() => this.sqlite.prepare('PRAGMA integrity_check(1)').get()?.integrity_check) === 'ok';
  }

  /** `target` is empty, and has this file's format. */
  copyInto(target: Database): void {
    const tables = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'";
    for (const name of target.column<string>(tables)) {
      const columns = target.column<string>('SELECT name FROM pragma_table_info(?)', name);
      const insert = `INSERT OR IGNORE INTO ${name} VALUES (${columns.map(() => '?').join()})`;
      if (!attempt(() => this.sqlite.prepare(`SELECT * FROM ${name}`))) continue;
      target.transaction(() => {
        for (const row of readableRows(this.sqlite, name)) {
          const values = columns.map((column) => row[column] ?? null);
          try {
            target.run(insert, ...values);
          } catch (error) {
            // Any other failure is a row of the wrong shape.
            if (storageError(error, this.file).problem.code === 'disk_full') throw error;
          }
        }
      });
    }
  }

  close(): void {
    this.sqlite.close();
  }
}
