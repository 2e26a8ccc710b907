// Callers' tasks that have been answered with a price. A quote is deleted once its task has a run.
import type { Database } from '../database';

/** A buyer may take days to approve. */
const KEPT_MS = 7 * 24 * 3600 * 1000;
/** For each caller and agent. Older ones give way, so that asking for prices fills no disk. */
const MOST_KEPT = 100;

export interface Quote<Body> {
  run_id: string;
  chat_id: string;
  at: number;
  body: Body;
}

export class Quotes {
  constructor(private readonly database: Database) {}

  get<Body>(runId: string): Quote<Body> | undefined {
    const row = this.database.get<Quote<string>>('SELECT * FROM quotes WHERE run_id = ?', runId);
    return row && { ...row, body: this.database.parse<Body>(row.body) };
  }

  /** `prefix` begins the ids of all this caller's chats with the agent. */
  add({ run_id, chat_id, at, body }: Quote<object>, prefix: string): void {
    const { database } = this;
    database.transaction(() => {
      database.run(
        'INSERT OR IGNORE INTO quotes VALUES (?, ?, ?, ?)',
        run_id,
        chat_id,
        at,
        JSON.stringify(body),
      );
      database.run(
        `DELETE FROM quotes WHERE at < ? OR rowid IN
         (SELECT rowid FROM quotes WHERE chat_id >= ? AND chat_id < ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)`,
        at - KEPT_MS,
        prefix,
        `${prefix}~`,
        MOST_KEPT,
      );
    });
  }

  change(runId: string, body: object): void {
    this.database.run('UPDATE quotes SET body = ? WHERE run_id = ?', JSON.stringify(body), runId);
  }

  delete(runId: string): void {
    this.database.run('DELETE FROM quotes WHERE run_id = ?', runId);
  }
}
