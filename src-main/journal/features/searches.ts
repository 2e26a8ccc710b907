import type { Improvement } from '../../protocol/views/improvement';
import type { Claims } from '../claims';
import type { Database } from '../database';

export interface SearchBody extends Omit<Improvement, 'state'> {
  /** How many it began with. */
  cases: number;
  /** Of the team. */
  version: string;
  /** Changes with the team, its cases and the goal. */
  fingerprint: string;
  /** The run of the trial that is under way. */
  open_run?: string;
}

export interface StoredSearch extends SearchBody {
  search_id: number;
  /** The living host that runs it. */
  owner?: string;
}

/** Each team's latest search for a better one, with the outcome of each of its steps. */
export class Searches {
  constructor(
    private readonly database: Database,
    private readonly claims: Claims,
  ) {}

  of(teamPath: string): StoredSearch | undefined {
    const row = this.database.get<{ search_id: number; owner: string | null; body: string }>(
      'SELECT search_id, owner, body FROM searches WHERE team_path = ?',
      teamPath,
    );
    if (!row) return undefined;
    const owner = this.claims.living(row.owner);
    return { ...this.database.parse<SearchBody>(row.body), search_id: row.search_id, owner };
  }

  /** Keeps the steps of a search with the same fingerprint. Undefined if a living host has one. */
  claim(teamPath: string, body: SearchBody): number | undefined {
    return this.database.transaction(() => {
      const earlier = this.of(teamPath);
      if (earlier?.owner) return undefined;
      if (earlier?.fingerprint !== body.fingerprint) this.remove(teamPath);
      this.database.run(
        `INSERT INTO searches (team_path, owner, body) VALUES (?, ?, ?)
         ON CONFLICT DO UPDATE SET owner = excluded.owner, body = excluded.body`,
        teamPath,
        this.claims.hostId,
        JSON.stringify(body),
      );
      return this.of(teamPath)?.search_id;
    });
  }

  save(id: number, body: SearchBody): void {
    this.database.run('UPDATE searches SET body = ? WHERE search_id = ?', JSON.stringify(body), id);
  }

  release(id: number): void {
    this.database.run('UPDATE searches SET owner = NULL WHERE search_id = ?', id);
  }

  remove(teamPath: string): void {
    this.database.run('DELETE FROM searches WHERE team_path = ?', teamPath);
  }

  step<Outcome>(id: number, key: string): Outcome | undefined {
    const sql = 'SELECT body FROM search_steps WHERE search_id = ? AND key = ?';
    const row = this.database.get<{ body: string }>(sql, id, key);
    return row && this.database.parse<Outcome>(row.body);
  }

  addStep(id: number, key: string, outcome: unknown, runId?: string): void {
    this.database.insert('search_steps', {
      search_id: id,
      key,
      run_id: runId,
      body: JSON.stringify(outcome),
    });
  }

  /** A search quotes its runs, and so goes with any of them. */
  forgetDeletedRuns(): void {
    this.database.run(
      `DELETE FROM searches WHERE search_id IN
         (SELECT search_id FROM search_steps WHERE run_id IS NOT NULL AND run_id NOT IN (SELECT run_id FROM runs))`,
    );
  }
}
