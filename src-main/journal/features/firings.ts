import type { Firing } from '../../protocol/commands/unattended/triggers';
import type { Ending } from '../../protocol/events/events';
import type { Problem } from '../../protocol/problem';
import type { Claims } from '../claims';
import type { Database } from '../database';
import { OF_TRIGGER, type TriggerKey, keyValues } from './trigger-states';

const OPEN = "state IN ('waiting', 'started')";
/** An ended firing is kept while it is among a trigger's newest, or this young. So is its idempotency key. */
const KEPT = { newest: 200, ms: 7 * 24 * 60 * 60 * 1000 };
const SHOWN = `run_id, team_path, trigger_id, kind, source, path, at, due_at, state, error,
  (SELECT chat_id FROM runs WHERE runs.run_id = firings.run_id) AS chat_id`;

export type NewFiring = Pick<Firing, 'run_id' | 'team_path' | 'trigger_id' | 'kind' | 'source' | 'at'> &
  Partial<Pick<Firing, 'path' | 'due_at'>> & {
    prompt: string;
    key?: string;
    digest?: string;
    owner?: string;
  };

/** Each time that a trigger fired. A trigger's open firings are a queue, of which only the first may have a run. */
export class Firings {
  constructor(
    private readonly database: Database,
    private readonly claims: Pick<Claims, 'hostId' | 'isAlive'>,
  ) {}

  add(firing: NewFiring): void {
    this.database.insert('firings', { state: 'waiting', ...firing });
  }

  get(runId: string): Firing | undefined {
    return this.select('run_id = ?', runId)[0];
  }

  withKey(trigger: TriggerKey, key: string): { run_id: string; digest: string } | undefined {
    const sql = `SELECT run_id, digest FROM firings WHERE ${OF_TRIGGER} AND key = ?`;
    return this.database.get(sql, ...keyValues(trigger), key);
  }

  /** Newest first, with each trigger's first open firing, however long its queue. */
  history(teamPath: string, limit: number): Firing[] {
    const newest = 'SELECT id FROM firings WHERE +team_path = ? ORDER BY id DESC LIMIT ?';
    const first = `SELECT min(id) FROM firings WHERE team_path = ? AND ${OPEN} GROUP BY trigger_id`;
    return this.select(`id IN (${newest}) OR id IN (${first}) ORDER BY id DESC`, teamPath, limit, teamPath);
  }

  /** The first open firing of every trigger. */
  firstInLine(): Firing[] {
    return this.select(`id IN (SELECT min(id) FROM firings WHERE ${OPEN} GROUP BY team_path, trigger_id)`);
  }

  count(trigger: TriggerKey): { open: number; waiting: number } {
    const sql = `SELECT count(*) AS open, count(*) FILTER (WHERE state = 'waiting') AS waiting
      FROM firings INDEXED BY firings_open WHERE ${OF_TRIGGER} AND ${OPEN}`;
    return this.database.get<{ open: number; waiting: number }>(sql, ...keyValues(trigger))!;
  }

  isOwn(runId: string): boolean {
    const sql = 'SELECT 1 FROM firings WHERE run_id = ? AND owner = ?';
    return this.database.get(sql, runId, this.claims.hostId) !== undefined;
  }

  /** Gives the prompt of a firing that waits, and the right to start its run. Nothing, if a live host has that right. */
  claim(runId: string): string | undefined {
    return this.database.transaction(() => {
      const sql = "SELECT owner, prompt FROM firings WHERE run_id = ? AND state = 'waiting'";
      const row = this.database.get<{ owner: string | null; prompt: string }>(sql, runId);
      if (!row || (row.owner !== this.claims.hostId && this.claims.isAlive(row.owner))) return undefined;
      this.database.run('UPDATE firings SET owner = ? WHERE run_id = ?', this.claims.hostId, runId);
      return row.prompt;
    });
  }

  /** Its run could not start, and any host may try again. */
  putBack(runId: string, cause: Problem): void {
    this.database.run(
      'UPDATE firings SET owner = NULL, error = ? WHERE run_id = ?',
      JSON.stringify(cause),
      runId,
    );
  }

  markStarted(runId: string): void {
    const sql = "UPDATE firings SET state = 'started', prompt = NULL, error = NULL WHERE run_id = ?";
    this.database.run(`${sql} AND state = 'waiting'`, runId);
  }

  /** Says whether it was still open, which is so for only one host. */
  end(firing: Firing, state: Ending, error: Problem | null): boolean {
    const sql = `UPDATE firings SET state = ?, error = ?, prompt = NULL WHERE run_id = ? AND ${OPEN}`;
    if (this.database.run(sql, state, error && JSON.stringify(error), firing.run_id).changes === 0)
      return false;
    const newest = `SELECT id FROM firings WHERE ${OF_TRIGGER} ORDER BY id DESC LIMIT ${KEPT.newest}`;
    this.database.run(
      `DELETE FROM firings WHERE ${OF_TRIGGER} AND NOT ${OPEN} AND at < ? AND id NOT IN (${newest})`,
      ...keyValues(firing),
      Date.now() - KEPT.ms,
      ...keyValues(firing),
    );
    return true;
  }

  /** Drops a trigger's firings that wait and that no host is starting, or only that one. Gives how many. */
  drop(trigger: TriggerKey, cause: Problem, runId: string | null = null): number {
    const waiting = `SELECT id, owner FROM firings WHERE ${OF_TRIGGER} AND state = 'waiting'
      AND run_id = coalesce(?, run_id) AND run_id NOT IN (SELECT run_id FROM runs)`;
    const rows = this.database
      .all<{ id: number; owner: string | null }>(waiting, ...keyValues(trigger), runId)
      .filter(({ owner }) => !this.claims.isAlive(owner));
    const sql = "UPDATE firings SET state = 'cancelled', error = ?, prompt = NULL WHERE id = ?";
    for (const { id } of rows) this.database.run(sql, JSON.stringify(cause), id);
    return rows.length;
  }

  private select(where: string, ...values: (string | number)[]): Firing[] {
    return this.database
      .all<Omit<Firing, 'error'> & { error: string | null }>(
        `SELECT ${SHOWN} FROM firings WHERE ${where}`,
        ...values,
      )
      .map((row) => ({ ...row, error: this.database.parse<Problem | null>(row.error) }));
  }
}
