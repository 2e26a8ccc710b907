import { Database } from '../../journal/database';
import { damaged } from '../../journal/faults';

/** What a clerk's thread can do. It has a connection of its own to the journal. */
export class Desk {
  private opened?: Database;

  constructor(private readonly file: string) {}

  /** Has SQLite read every page, and take the lock for writing. */
  check(): { runs: number } {
    const { database } = this;
    const verdict = database.get<{ quick_check: string }>('PRAGMA quick_check(1)')?.quick_check;
    if (verdict !== 'ok') throw damaged(this.file, String(verdict));
    return (
      database.transaction(() => database.get<{ runs: number }>('SELECT count(*) AS runs FROM runs')) ?? {
        runs: 0,
      }
    );
  }

  close(): void {
    this.opened?.close();
  }

  private get database(): Database {
    return (this.opened ??= Database.open(this.file));
  }
}
