// The rows of a run, for the journal, a fork, an import and a repair alike.
import { fail } from '../domain/problem';
import type { ForkOrigin } from '../protocol/events/debug';
import type { EventBody, EventOf, RunEvent } from '../protocol/events/events';
import type { Database, Value } from './database';

type Columns = Record<string, Value>;

export interface EventRow {
  seq: number;
  at: number;
  body: string;
}

export function eventOf(database: Database, { seq, at, body }: EventRow): RunEvent {
  return { seq, at, ...database.parse<EventBody>(body) };
}

/** Gives the row's id. `columns` are those that do not follow from the first event, and may replace those that do. */
export function insertRun(database: Database, start: EventOf<'run_started'>, columns: Columns): number {
  const { chat_id, team_path, team, to, at } = start;
  return database.insert('runs', {
    chat_id,
    team_path,
    team_name: team.name,
    receiver: to,
    started_at: at,
    status: 'running',
    last_seq: 0,
    change: 0,
    ...columns,
  });
}

export function insertEvents(database: Database, run: number, events: RunEvent[]): void {
  for (const { seq, at, ...body } of events)
    database.run('INSERT INTO events VALUES (?, ?, ?, ?)', run, seq, at, JSON.stringify(body));
}

/**
 * Gives a new fork the events after the first, up to its origin's `seq`, timed from its own start. The approvals
 * among them stay listed under the run that asked for them.
 */
export function copyPrefix(database: Database, run: number, { at, fork }: EventOf<'run_started'>): void {
  if (!fork) return;
  const { changes } = database.run(
    `INSERT INTO events (run, seq, at, body)
     SELECT ?, seq, at - started_at + ?, body FROM runs JOIN events ON run = runs.id
     WHERE run_id = ? AND seq BETWEEN 2 AND ?`,
    run,
    at,
    fork.run_id,
    fork.seq,
  );
  if (changes !== fork.seq - 1)
    fail('not_found', `Run ${fork.run_id} was deleted while it was being forked.`);
}

/** Where the chat branched off, if it began with a fork. */
export function originOfChat(database: Database, chatId: string): ForkOrigin | undefined {
  const row = database.get<{ fork: string | null }>(
    `SELECT body ->> 'fork' AS fork FROM events WHERE run = (SELECT min(id) FROM runs WHERE chat_id = ?) AND seq = 1`,
    chatId,
  );
  return row?.fork ? (JSON.parse(row.fork) as ForkOrigin) : undefined;
}
