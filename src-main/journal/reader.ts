import { BATCH_CHAT } from '../domain/batches';
import { CHECK_CHAT } from '../domain/checks';
import { fail } from '../domain/problem';
import type { EventSource, StoredRun } from '../protocol/events/event-source';
import type { EventBody, RunEvent, RunSummary } from '../protocol/events/events';
import { LOCAL_ONLY } from '../protocol/events/private-text';
import { MAX } from '../protocol/limits';
import { Database } from './database';
import { ROW_COLUMNS, type RawRow, type StoredRow, parseRow } from './features/batches';
import { damaged } from './faults';
import type { EventRow } from './rows';
const TURN_CHARS = 10_000;
const RANGE = 'SELECT seq, at, body FROM events WHERE run = ? AND seq > ? AND seq <= ?';

/** A connection of its own that only reads, for a worker thread. It holds no transaction between calls. */
export class JournalReader implements EventSource {
  private readonly database: Database;

  constructor(file: string) {
    this.database = Database.read(file);
  }

  run(runId: string): StoredRun | undefined {
    return this.database.get('SELECT id, run_id, last_seq FROM runs WHERE run_id = ?', runId);
  }

  runs(): StoredRun[] {
    return this.database.all('SELECT id, run_id, last_seq FROM runs ORDER BY id DESC');
  }

  /** The runs whose workspace is a copy, newest first. */
  runsInCopies(): { run_id: string; chat_id: string; workspace: string; ended: number }[] {
    return this.database.all(
      `SELECT run_id, chat_id, body ->> 'workspace' AS workspace, ended_at IS NOT NULL AS ended
       FROM runs JOIN events ON run = runs.id AND seq = 1 WHERE instr(body, '"copied_from":') ORDER BY id DESC`,
    );
  }

  /** The user's ended turns with a team, newest first, without those that hold local-only text. Long texts are cut. */
  turnsOfOtherChats(
    teamPath: string,
    chatId: string,
    before: number,
    limit: number,
  ): { date: string; prompt: string; answer: string }[] {
    return this.database.all(
      `SELECT date(started_at / 1000, 'unixepoch', 'localtime') AS date,
         substr(first.body ->> 'prompt', 1, ${TURN_CHARS}) AS prompt,
         substr(coalesce(last.body ->> 'answer', ''), 1, ${TURN_CHARS}) AS answer
       FROM runs JOIN events first ON first.run = runs.id AND first.seq = 1
         JOIN events last ON last.run = runs.id AND last.seq = last_seq
       WHERE team_path = ? AND chat_id <> ? AND chat_id NOT LIKE '${CHECK_CHAT}%' AND ended_at <= ?
         AND chat_id NOT LIKE '${BATCH_CHAT}%' AND first.body ->> 'visit' IS NULL AND first.body ->> 'imported' IS NULL
         AND NOT EXISTS (SELECT 1 FROM json_each(last.body, '$.private_text') WHERE value ->> 'kind' = '${LOCAL_ONLY}')
       ORDER BY runs.id DESC LIMIT ?`,
      teamPath,
      chatId,
      before,
      limit,
    );
  }

  /** What was asked and answered in a team's runs before the one with the number `before`, newest first. */
  turnTexts(
    teamPath: string,
    before: number,
    limit: number,
  ): { id: number; chat_id: string; text: string }[] {
    return this.database.all(
      `SELECT runs.id, chat_id, (first.body ->> 'prompt') || char(10) || coalesce(last.body ->> 'answer', '') || coalesce(
           (SELECT group_concat(char(10) || (said.body ->> '$.message.content.result'), '')
            FROM feed JOIN events said USING (run, seq) WHERE run = runs.id), '') AS text
       FROM runs JOIN events first ON first.run = runs.id AND first.seq = 1
         LEFT JOIN events last ON ended_at IS NOT NULL AND last.run = runs.id AND last.seq = last_seq
       WHERE +team_path = ? AND runs.id < ? AND chat_id NOT LIKE '${BATCH_CHAT}%' ORDER BY runs.id DESC LIMIT ?`,
      teamPath,
      before,
      limit,
    );
  }

  /** In order, and read a page at a time. */
  *batchRows(batchId: string): Iterable<StoredRow> {
    const sql = `SELECT ${ROW_COLUMNS} FROM batch_rows WHERE batch_id = ? AND position > ? ORDER BY position LIMIT 200`;
    for (let page = this.database.all<RawRow>(sql, batchId, 0); page.length > 0;) {
      yield* page.map(parseRow);
      page = this.database.all<RawRow>(sql, batchId, page.at(-1)!.position);
    }
  }

  events(run: number, after: number, upTo: number, like?: string): RunEvent[] {
    const rows =
      like === undefined
        ? this.database.all<EventRow>(`${RANGE} ORDER BY seq`, run, after, upTo)
        : this.database.all<EventRow>(
            `${RANGE} AND body LIKE ? ESCAPE '!' ORDER BY seq`,
            run,
            after,
            upTo,
            like,
          );
    if (like === undefined && rows.length < upTo - after) {
      const gap = rows.findIndex(({ seq }, index) => seq !== after + index + 1);
      this.requireEvent(run, after + 1 + (gap < 0 ? rows.length : gap));
    }
    return rows.map(({ seq, at, body }) => Object.assign(this.database.parse<EventBody>(body), { seq, at }));
  }

  close(): void {
    this.database.close();
  }

  /** In one query, since the run may be growing, or being deleted. Neither is damage. */
  private requireEvent(run: number, seq: number): void {
    const harmed = this.database.get<StoredRun>(
      `SELECT run_id FROM runs WHERE id = ? AND ? BETWEEN 1 AND last_seq
         AND NOT EXISTS (SELECT 1 FROM events WHERE run = runs.id AND seq = ?)`,
      run,
      seq,
      seq,
    );
    if (harmed) throw damaged(this.database.file, `event ${seq} of run ${harmed.run_id} is missing`);
  }
}

/** The run's events after `from`, as far as its summary goes, even if it has grown since. */
export function* pagesOf(
  source: EventSource,
  { run_id, last_seq }: Pick<RunSummary, 'run_id' | 'last_seq'>,
  from = 0,
): Iterable<RunEvent[]> {
  const stored = source.run(run_id)?.id ?? 0;
  for (let after = from; after < last_seq; after += MAX.eventsPerPage) {
    const upTo = Math.min(after + MAX.eventsPerPage, last_seq);
    const page = source.events(stored, after, upTo);
    if (page.length < upTo - after) fail('not_found', `Run ${run_id} was deleted, or lacks some events.`);
    yield page;
  }
}
