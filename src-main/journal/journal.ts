import { setImmediate as nextTurn } from 'node:timers/promises';
import { fail } from '../domain/problem';
import type { EventOf, RunEvent, RunStatus, RunSummary } from '../protocol/events/events';
import { USER } from '../protocol/hiacp';
import { MAX } from '../protocol/limits';
import type { RunChoice } from '../protocol/views/storage';
import type { Claims } from './claims';
import type { Database } from './database';
import { unlist, unreclaimed } from './deletion';
import { damaged } from './faults';
import { addToFeed } from './feed';
import { enterDebt } from './features/ledger';
import { type EventRow, copyPrefix, eventOf, insertEvents, insertRun, originOfChat } from './rows';
import { NEXT_CHANGE } from './schema';

interface RunRow extends Omit<RunSummary, 'error' | 'started_by'> {
  owner: string | null;
  error: string | null;
  fork: string | null;
  client: string | null;
  started_by: string | null;
}

// A run's prompt and answer are read from its first and last events, so that they are stored once.
const SUMMARY = `
  SELECT run_id, chat_id, team_path, team_name, receiver AS "to", status, owner, started_at, ended_at, last_seq,
    (SELECT body ->> 'prompt' FROM events WHERE run = runs.id AND seq = 1) AS prompt,
    (SELECT body ->> 'fork' FROM events WHERE run = runs.id AND seq = 1) AS fork,
    (SELECT body ->> 'mcp_client' FROM events WHERE run = runs.id AND seq = 1) AS client,
    (SELECT body ->> 'started_by' FROM events WHERE run = runs.id AND seq = 1) AS started_by,
    last.body ->> 'answer' AS answer, last.body ->> 'error' AS error
  FROM runs LEFT JOIN events last ON ended_at IS NOT NULL AND last.run = runs.id AND last.seq = last_seq`;
/** With a bare `LIMIT ?`, SQLite plans the statement anew at each call. */
const LIMIT = 'LIMIT ? + 0';
const RELEASE_AGAIN_MS = 500;

function statusAfter(event: RunEvent): RunStatus | undefined {
  if (event.type === 'run_finished') return event.status;
  if (event.type === 'run_paused') return 'paused';
  return event.type === 'run_resumed' ? 'running' : undefined;
}

/** What the user typed or was told, and the mark that a side effect may follow, must outlast a power cut. */
function needsSync(event: RunEvent): boolean {
  if (event.type === 'effect_started') return event.effect === 'write';
  if (event.type === 'message') return event.message.sender_id === USER;
  if (event.type === 'debt_recorded') return true;
  return event.type === 'run_started' || event.type === 'run_finished' || event.type === 'approval_resolved';
}

/** Runs and their events. A run is an append-only list with one writer: the host that owns it. */
export class Journal {
  /** Runs that this host has let go of, while the journal cannot take note of it. */
  private readonly unreleased = new Map<string, NodeJS.Timeout>();

  constructor(
    private readonly database: Database,
    private readonly claims: Claims,
  ) {}

  /**
   * Stores all of the events or none. A `run_started` event makes the run, owned by this host. A
   * `fork`'s is followed by copies of its origin's events, and then by the rest of these.
   */
  append(runId: string, events: RunEvent[], { fork = false } = {}): void {
    const write = (): void => {
      if (events[0]?.type === 'run_started')
        insertRun(this.database, events[0], { run_id: runId, owner: this.claims.hostId });
      const owned = 'SELECT id FROM runs WHERE run_id = ? AND owner = ?';
      const run = this.database.get<{ id: number }>(owned, runId, this.claims.hostId);
      if (!run) fail('conflict', `Run ${runId} belongs to another Muster process.`);
      if (fork && events[0]?.type === 'run_started') copyPrefix(this.database, run.id, events[0]);
      insertEvents(this.database, run.id, events);
      for (const event of events) {
        if (event.type === 'debt_recorded') enterDebt(this.database, run.id, event, event.at);
        if (event.type !== 'approval_requested') continue;
        this.database.run(
          'INSERT OR REPLACE INTO approvals VALUES (?, ?, ?)',
          event.approval.approval_id,
          run.id,
          event.at,
        );
      }
      addToFeed(this.database, run.id, events);
      const advance = `UPDATE runs SET last_seq = ?, change = ${NEXT_CHANGE} WHERE id = ?`;
      this.database.run(advance, events.at(-1)?.seq ?? 0, run.id);
      // Apart from that, since even setting these to what they are writes a page of their index.
      const status = events.map(statusAfter).findLast(Boolean);
      if (!status) return;
      const endedAt = events.find(({ type }) => type === 'run_finished')?.at ?? null;
      this.database.run('UPDATE runs SET status = ?, ended_at = ? WHERE id = ?', status, endedAt, run.id);
    };
    this.database.transaction(write, { synced: events.some(needsSync) });
  }

  events(runId: string, after = 0, limit = -1): RunEvent[] {
    const rows = this.database.all<EventRow>(
      'SELECT seq, at, body FROM events WHERE run = (SELECT id FROM runs WHERE run_id = ?) AND seq > ? ORDER BY seq LIMIT ?',
      runId,
      after,
      limit,
    );
    return rows.map((row, index) => {
      if (row.seq !== after + index + 1)
        throw damaged(this.database.file, `event ${after + index + 1} of run ${runId} is missing`);
      return eventOf(this.database, row);
    });
  }

  startOf(runId: string): EventOf<'run_started'> {
    const [start] = this.events(runId, 0, 1);
    if (start?.type === 'run_started') return start;
    throw damaged(this.database.file, `run ${this.summary(runId).run_id} has no start`);
  }

  /** The last event of a run that has ended. */
  endOf({ run_id, last_seq }: RunSummary): EventOf<'run_finished'> | undefined {
    const [last] = this.events(run_id, last_seq - 1, 1);
    return last?.type === 'run_finished' ? last : undefined;
  }

  /** A page at a time, so that a long run does not hold up the host. */
  async eventsInPages(runId: string, upTo = Infinity): Promise<RunEvent[]> {
    const events: RunEvent[] = [];
    for (;;) {
      const page = this.events(runId, events.length, Math.min(MAX.eventsPerPage, upTo - events.length));
      if (page.length === 0) return events;
      events.push(...page);
      await nextTurn();
    }
  }

  find(runId: string): RunSummary | undefined {
    return this.select('WHERE run_id = ?', runId)[0];
  }

  summary(runId: string): RunSummary {
    return this.find(runId) ?? fail('not_found', `There is no run "${runId}".`, { command: 'muster runs' });
  }

  list({ chat_id, limit = -1 }: { chat_id?: string; limit?: number }): RunSummary[] {
    if (chat_id === undefined) return this.select(`ORDER BY id DESC ${LIMIT}`, limit);
    return this.select(`WHERE chat_id = ? ORDER BY id DESC ${LIMIT}`, chat_id, limit);
  }

  lastTurn(chat_id: string): RunSummary | undefined {
    return this.list({ chat_id, limit: 1 })[0];
  }

  /** Oldest first. */
  unended(): RunSummary[] {
    return this.select('WHERE ended_at IS NULL').toSorted((a, b) => a.started_at - b.started_at);
  }

  count(): number {
    return this.database.number('SELECT count(*) FROM runs');
  }

  /** Gives the ids of the runs that are gone. Their space is still to be reclaimed. */
  delete(choice: RunChoice): string[] {
    return unlist(this.database, choice, (runId, owner) => this.isHeld(runId, owner));
  }

  hasSpaceToReclaim(): boolean {
    return unreclaimed(this.database).length > 0;
  }

  /** The turns that had ended by the time `before`, oldest first: the chat's own, after those that it was forked from. */
  turnsBefore(chatId: string, before: number, limit: number): RunSummary[] {
    const clauses = `WHERE chat_id = ? AND ended_at <= ? ORDER BY id DESC ${LIMIT}`;
    const turns: RunSummary[] = [];
    const chats = new Map([[chatId, before]]);
    for (const [chat, time] of chats) {
      turns.push(...this.select(clauses, chat, time, limit - turns.length));
      const origin = turns.length < limit && originOfChat(this.database, chat);
      if (origin) chats.set(origin.chat_id, origin.before);
    }
    return turns.toReversed();
  }

  /** Makes this host the run's owner. If a live host has it, gives that host's id and changes nothing. */
  claim(runId: string): string | undefined {
    return this.database.transaction(() => {
      const [owner] = this.database.column<string | null>('SELECT owner FROM runs WHERE run_id = ?', runId);
      if (owner && owner !== this.claims.hostId) {
        if (this.claims.isAlive(owner)) return owner;
        this.claims.forget(owner);
      }
      this.database.run('UPDATE runs SET owner = ? WHERE run_id = ?', this.claims.hostId, runId);
      this.stopReleasing(runId);
      return undefined;
    });
  }

  /** Never fails: while the journal takes no writes, it keeps trying, so that another host can take the run. */
  release(runId: string): void {
    this.stopReleasing(runId);
    const sql = `UPDATE runs SET owner = NULL, change = ${NEXT_CHANGE} WHERE run_id = ? AND owner = ?`;
    try {
      this.database.run(sql, runId, this.claims.hostId);
    } catch {
      this.unreleased.set(runId, setTimeout(() => this.release(runId), RELEASE_AGAIN_MS).unref());
    }
  }

  close(): void {
    for (const runId of this.unreleased.keys()) this.stopReleasing(runId);
  }

  lastChange(): number {
    return this.database.number(`SELECT ${NEXT_CHANGE} - 1`);
  }

  changedSince(change: number): string[] {
    const rows = this.database.all<RunRow>(
      `SELECT run_id, change FROM runs WHERE change > ?
       UNION ALL SELECT run_id, change FROM deleted_runs WHERE change > ? ORDER BY change`,
      change,
      change,
    );
    return rows.map(({ run_id }) => run_id);
  }

  /** The runs that other live hosts are running now. */
  runningElsewhere(): string[] {
    return this.database
      .all<RunRow>(
        "SELECT run_id, owner FROM runs WHERE ended_at IS NULL AND status = 'running' AND owner <> ?",
        this.claims.hostId,
      )
      .filter(({ owner }) => this.claims.isAlive(owner))
      .map(({ run_id }) => run_id);
  }

  /** Every approval that was asked for in a run that has not ended, answered or not, oldest first. */
  approvalsOfOpenRuns(): { approval_id: string; run_id: string; at: number }[] {
    return this.database.all(
      'SELECT approval_id, run_id, at FROM runs JOIN approvals ON run = runs.id WHERE ended_at IS NULL ORDER BY at',
    );
  }

  runOfApproval(approvalId: string): string {
    const sql = 'SELECT run_id FROM approvals JOIN runs ON run = runs.id WHERE approval_id = ?';
    return (
      this.database.get<RunRow>(sql, approvalId)?.run_id ??
      fail('not_found', `There is no approval "${approvalId}".`, { command: 'muster approvals' })
    );
  }

  private isHeld(runId: string, owner: string | null): boolean {
    return this.claims.isAlive(owner) && !this.unreleased.has(runId);
  }

  private stopReleasing(runId: string): void {
    clearTimeout(this.unreleased.get(runId));
    this.unreleased.delete(runId);
  }

  private select(clauses: string, ...values: (string | number)[]): RunSummary[] {
    return this.database
      .all<RunRow>(`${SUMMARY} ${clauses}`, ...values)
      .map(({ owner, fork, client, started_by, ...row }) => ({
        ...row,
        ...(client !== null && { mcp_client: client }),
        ...(started_by !== null && { started_by: JSON.parse(started_by) as RunSummary['started_by'] }),
        ...(fork !== null && { forked_from: JSON.parse(fork) as RunSummary['forked_from'] }),
        status: row.status === 'running' && !this.isHeld(row.run_id, owner) ? 'interrupted' : row.status,
        error: this.database.parse<RunSummary['error']>(row.error),
      }));
  }
}
