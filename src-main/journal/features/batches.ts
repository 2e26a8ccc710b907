import { BATCH_CHAT } from '../../domain/batches';
import { fail } from '../../domain/problem';
import type { Problem } from '../../protocol/problem';
import type { Batch, BatchPlan, RowInput, RowResult } from '../../protocol/views/batch';
import type { Claims } from '../claims';
import type { Database } from '../database';

export interface BatchBody extends Omit<BatchPlan, 'team_path'> {
  created_at: number;
  columns: string[];
  notes: string[];
  isFolder: boolean;
  /** False while its rows are being stored, and if that was cut off. */
  isWhole: boolean;
  /** The fields that the results have a column for, even where no row has them. */
  fields: string[];
  /** By path, the hashes of a file of results that may be replaced: the last that was written, and the one before. */
  written: Record<string, string[]>;
  /** The present or last stretch of work, with how many of its rows were left as it began. */
  stretch?: { began_at: number; left: number; first?: number; pausing?: boolean };
  problem?: Problem;
}

export interface StoredBatch extends BatchBody {
  batch_id: string;
  team_path: string;
  owner: string | null;
}

export type StoredState = 'waiting' | 'started' | 'completed' | 'failed';

export interface StoredRow {
  key: string;
  position: number;
  state: StoredState;
  attempt: number;
  input: RowInput;
  result?: RowResult;
}

export type RawRow = Omit<StoredRow, 'input' | 'result'> & { input: string; result: string | null };

export const ROW_COLUMNS = 'key, position, state, attempt, input, result';
export const parseRow = ({ input, result, ...row }: RawRow): StoredRow => ({
  ...row,
  input: JSON.parse(input) as RowInput,
  result: result === null ? undefined : (JSON.parse(result) as RowResult),
});

const ALL = Number.MAX_SAFE_INTEGER;
const AGAIN = {
  harmless: "state = 'failed' AND NOT acted",
  failed: "state = 'failed'",
  all: "state <> 'waiting'",
};

/** Batches and their rows. A row's run has an id that follows from the row, so neither needs the other's transaction. */
export class Batches {
  constructor(
    private readonly database: Database,
    private readonly claims: Claims,
  ) {}

  /** Newest first. */
  of(teamPath: string): StoredBatch[] {
    return this.select('team_path = ? ORDER BY rowid DESC', teamPath);
  }

  get(id: string): StoredBatch {
    return this.select('batch_id = ?', id)[0] ?? fail('not_found', `There is no batch "${id}".`);
  }

  /** Gives the team's batch that has this source and `out`, and stores this one only if there is none. */
  findOrAdd(id: string, teamPath: string, body: BatchBody): StoredBatch {
    return this.database.transaction(() => {
      const found = this.find(teamPath, body);
      if (!found)
        this.database.run('INSERT INTO batches VALUES (?, ?, NULL, ?)', id, teamPath, JSON.stringify(body));
      return found ?? this.get(id);
    });
  }

  find(teamPath: string, { source, out }: Pick<BatchBody, 'source' | 'out'>): StoredBatch | undefined {
    return this.of(teamPath).find((one) => one.source === source && one.out === out);
  }

  change(id: string, changes: Partial<BatchBody>, { synced = false } = {}): void {
    const write = (): void => {
      const { batch_id: _id, team_path: _team, owner: _owner, ...body } = this.get(id);
      this.database.run(
        'UPDATE batches SET body = ? WHERE batch_id = ?',
        JSON.stringify({ ...body, ...changes }),
        id,
      );
    };
    this.database.transaction(write, { synced });
  }

  /** Makes this host the owner. If a live host has the batch, this one too, gives its id and changes nothing. */
  claim(id: string): string | undefined {
    return this.database.transaction(() => {
      const owner = this.liveOwnerOf(this.get(id));
      if (!owner)
        this.database.run('UPDATE batches SET owner = ? WHERE batch_id = ?', this.claims.hostId, id);
      return owner;
    });
  }

  liveOwnerOf({ owner }: StoredBatch): string | undefined {
    return this.claims.living(owner);
  }

  release(id: string): void {
    this.database.run(
      'UPDATE batches SET owner = NULL WHERE batch_id = ? AND owner = ?',
      id,
      this.claims.hostId,
    );
  }

  remove(id: string): void {
    this.database.run('DELETE FROM batches WHERE batch_id = ?', id);
  }

  /** Of every attempt at every row. */
  runsOf(id: string): string[] {
    const prefix = `${BATCH_CHAT}${id}`;
    const sql = 'SELECT run_id FROM runs WHERE chat_id > ? AND chat_id < ?';
    return this.database.column(sql, `${prefix}-`, `${prefix}.`);
  }

  /** Results quote their runs, so a batch goes with the last of those. */
  forgetThoseWithoutRuns(): void {
    this.database.run(
      `DELETE FROM batches
       WHERE EXISTS (SELECT 1 FROM batch_rows WHERE batch_id = batches.batch_id AND result ->> 'run_id' IS NOT NULL)
         AND NOT EXISTS (SELECT 1 FROM runs
           WHERE chat_id > '${BATCH_CHAT}' || batch_id || '-' AND chat_id < '${BATCH_CHAT}' || batch_id || '.')`,
    );
  }

  /** Before the rows are put anew. Those with a result stay, for a source or a prompt that changes back. */
  unplaceRows(id: string): void {
    this.database.transaction(() => {
      this.database.run(
        "DELETE FROM batch_rows WHERE batch_id = ? AND state = 'waiting' AND attempt = 0",
        id,
      );
      this.database.run('UPDATE batch_rows SET position = NULL WHERE batch_id = ?', id);
    });
  }

  putRows(id: string, rows: Pick<StoredRow, 'key' | 'position' | 'input'>[]): void {
    const sql = `INSERT INTO batch_rows (batch_id, key, position, state, attempt, input) VALUES (?, ?, ?, 'waiting', 0, ?)
      ON CONFLICT DO UPDATE SET position = excluded.position, input = excluded.input`;
    this.database.transaction(() => {
      for (const { key, position, input } of rows)
        this.database.run(sql, id, key, position, JSON.stringify(input));
    });
  }

  /** In order. */
  rows(
    id: string,
    filter: { state?: StoredState; first?: number; offset?: number; limit?: number },
  ): StoredRow[] {
    const { state, first = ALL, offset = 0, limit = -1 } = filter;
    const among = `SELECT ${ROW_COLUMNS} FROM batch_rows WHERE batch_id = ? AND position <= ?`;
    const [sql, ...values] = state
      ? [`${among} AND state = ? ORDER BY position LIMIT ? + 0 OFFSET ?`, state, limit, offset]
      : [`${among} AND position > ? ORDER BY position LIMIT ?`, offset, limit];
    return this.database.all<RawRow>(sql, id, first, ...values).map(parseRow);
  }

  /** The rows that were under way when the source or the prompt lost them. */
  abandonedRows(id: string): StoredRow[] {
    const sql = `SELECT ${ROW_COLUMNS} FROM batch_rows WHERE batch_id = ? AND state = 'started' AND position IS NULL`;
    return this.database.all<RawRow>(sql, id).map(parseRow);
  }

  totals(id: string, first = ALL): Pick<Batch, 'counts' | 'cost'> {
    const groups = this.database.all<{ state: StoredState; rows: number; cost: number | null }>(
      'SELECT state, count(*) AS rows, sum(cost) AS cost FROM batch_rows WHERE batch_id = ? AND position <= ? GROUP BY state',
      id,
      first,
    );
    const counts = { all: 0, waiting: 0, started: 0, completed: 0, failed: 0 };
    for (const { state, rows } of groups) [counts[state], counts.all] = [rows, counts.all + rows];
    const costs = groups.flatMap(({ cost }) => cost ?? []);
    return { counts, cost: costs.length > 0 ? costs.reduce((sum, one) => sum + one) : null };
  }

  /** The completed rows, of those that are in the source, which another version of the team made. */
  countOutdated(id: string, teamVersion: string): number {
    const sql = `SELECT count(*) FROM batch_rows
      WHERE batch_id = ? AND state = 'completed' AND position IS NOT NULL AND team_version <> ?`;
    return this.database.number(sql, id, teamVersion);
  }

  markStarted(id: string, key: string, teamVersion: string): void {
    const sql = "UPDATE batch_rows SET state = 'started', team_version = ? WHERE batch_id = ? AND key = ?";
    this.database.run(sql, teamVersion, id, key);
  }

  /** `acted` says that its run began something with a side effect. The cost of earlier attempts still counts. */
  settle(id: string, key: string, result: RowResult, acted: boolean): void {
    this.database.run(
      'UPDATE batch_rows SET state = ?, cost = coalesce(cost + ?, cost, ?), acted = ?, result = ? WHERE batch_id = ? AND key = ?',
      result.status === 'completed' ? 'completed' : 'failed',
      result.usage.cost,
      result.usage.cost,
      Number(acted),
      JSON.stringify(result),
      id,
      key,
    );
  }

  /** Each of these rows gets a new run. */
  requeue(id: string, which: keyof typeof AGAIN, first = ALL): number {
    return this.database.run(
      `UPDATE batch_rows SET state = 'waiting', attempt = attempt + 1, result = NULL
       WHERE batch_id = ? AND position <= ? AND ${AGAIN[which]}`,
      id,
      first,
    ).changes;
  }

  private select(clauses: string, value: string): StoredBatch[] {
    type Row = Pick<StoredBatch, 'batch_id' | 'team_path' | 'owner'> & { body: string };
    return this.database
      .all<Row>(`SELECT * FROM batches WHERE ${clauses}`, value)
      .map(({ body, ...row }) => ({ ...this.database.parse<BatchBody>(body), ...row }));
  }
}
