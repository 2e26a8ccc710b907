// The feed's table points at events, and is written in their transaction. SQLite lets in one writer at a time, so
// a reader that has seen a cursor has seen every lower one.
import { BATCH_CHAT } from '../domain/batches';
import { CHECK_CHAT } from '../domain/checks';
import { feedItemOf } from '../domain/run/feed';
import type { RunEvent } from '../protocol/events/events';
import { MAX } from '../protocol/limits';
import type { FeedEntry, FeedPlace, FeedScope, Spoken } from '../protocol/views/feed';
import type { Database } from './database';
import { type EventRow, eventOf } from './rows';

type Row = Omit<FeedPlace, 'at'> & { run: number; seq: number };

const IN_SCOPE = `team_path IN (SELECT path FROM teams WHERE trusted) AND chat_id NOT LIKE '${CHECK_CHAT}%'
  AND chat_id NOT LIKE '${BATCH_CHAT}%' AND team_path = coalesce(?, team_path)`;
/** A run that another of the user's runs began asks for its approvals through that one. */
const NOT_RELAYED = `(is_message OR
  (SELECT body ->> '$.visit.from_run' FROM events WHERE events.run = runs.id AND events.seq = 1) IS NULL)`;
const COLUMNS = 'cursor, run, seq, run_id, chat_id, team_path, team_name, receiver AS "to"';
const MESSAGES = `FROM runs JOIN feed ON run = runs.id WHERE chat_id = ? AND is_message AND ${IN_SCOPE}`;

export function addToFeed(database: Database, run: number, events: RunEvent[]): void {
  let interjected = false;
  for (const event of events) {
    const item = feedItemOf(event);
    if (!item) continue;
    if (event.type === 'message' && event.via === 'user') {
      // A message in mid-run is stored once for each agent that gets it.
      if (interjected) continue;
      interjected = true;
    }
    const sql = 'INSERT INTO feed (run, seq, is_message) VALUES (?, ?, ?)';
    database.run(sql, run, event.seq, Number(item.type === 'message'));
  }
}

/** After a repair: every run has its first message and its end, under cursors above any that was lost. */
export function mendFeed(database: Database): void {
  database.exec(`
    DELETE FROM feed WHERE NOT EXISTS (SELECT 1 FROM events WHERE events.run = feed.run AND events.seq = feed.seq);
    DELETE FROM sqlite_sequence WHERE name = 'feed';
    INSERT INTO sqlite_sequence VALUES ('feed', ${Date.now()});
    INSERT OR IGNORE INTO feed (run, seq, is_message)
      SELECT id, 1, 1 FROM runs UNION SELECT id, last_seq, 1 FROM runs WHERE ended_at IS NOT NULL ORDER BY 1, 2`);
}

export class Feed {
  constructor(private readonly database: Database) {}

  head(): number {
    return this.database.number('SELECT max(cursor) FROM feed');
  }

  /** Oldest first. */
  read({ team_path, chat_id }: FeedScope, after: number, limit: number): FeedEntry[] {
    return this.entriesOf(
      this.database.all<Row>(
        `SELECT ${COLUMNS} FROM feed CROSS JOIN runs ON run = runs.id
         WHERE cursor > ? AND chat_id = coalesce(?, chat_id) AND ${IN_SCOPE} AND ${NOT_RELAYED} ORDER BY cursor LIMIT ?`,
        after,
        chat_id ?? null,
        team_path ?? null,
        limit,
      ),
    );
  }

  /** A chat's latest messages, oldest first, and how many it has. */
  messages(
    teamPath: string,
    chatId: string,
    limit: number,
  ): { total: number; messages: FeedEntry<Spoken>[] } {
    const latest = `SELECT ${COLUMNS} ${MESSAGES} ORDER BY cursor DESC LIMIT ?`;
    const messages = this.entriesOf(this.database.all<Row>(latest, chatId, teamPath, limit))
      .filter((entry) => entry.type === 'message')
      .toReversed();
    return { total: this.database.number(`SELECT count(*) ${MESSAGES}`, chatId, teamPath), messages };
  }

  /** The ids of the runs that have not ended, oldest first. */
  unended({ team_path, chat_id }: FeedScope): string[] {
    return this.database.column(
      `SELECT run_id FROM runs INDEXED BY runs_unfinished
         WHERE ended_at IS NULL AND chat_id = coalesce(?, chat_id) AND ${IN_SCOPE} ORDER BY id`,
      chat_id ?? null,
      team_path ?? null,
    );
  }

  /** As many as fit a page, and at least one. No text is ever cut. */
  private entriesOf(rows: Row[]): FeedEntry[] {
    const entries: FeedEntry[] = [];
    let bytes = 0;
    for (const { run, seq, ...place } of rows) {
      const sql = 'SELECT seq, at, body FROM events WHERE run = ? AND seq = ?';
      const stored = this.database.get<EventRow>(sql, run, seq);
      const item = stored && feedItemOf(eventOf(this.database, stored));
      if (!item) continue;
      bytes += Buffer.byteLength(JSON.stringify(item));
      if (bytes > MAX.feedPageBytes && entries.length > 0) break;
      entries.push({ ...place, at: stored.at, ...item });
    }
    return entries;
  }
}
