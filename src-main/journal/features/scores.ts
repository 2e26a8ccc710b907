import { fail } from '../../domain/problem';
import type { CheckColumn, Trial } from '../../protocol/team/checks';
import type { Score, ScoredCheck } from '../../protocol/views/scores';
import type { Claims } from '../claims';
import type { Database } from '../database';

export interface ScoreBody extends CheckColumn {
  at: number;
  version: string;
  times: number;
  allow?: string[];
  resumes?: boolean;
  /** A fingerprint changes with the check's file and its cases. */
  checks: (ScoredCheck & { fingerprint: string })[];
  ended?: 'stopped' | 'done';
  /** The run of the trial that is under way. */
  open_run?: string;
}

export interface StoredScore extends ScoreBody {
  score_id: number;
  team_path: string;
  /** Whether a living host runs it. */
  isOwned: boolean;
}

type Totals = Pick<
  Score,
  'passed' | 'total' | 'model_judged' | 'models' | 'tokens' | 'milliseconds' | 'cost'
>;

interface Row {
  score_id: number;
  team_path: string;
  owner: string | null;
  body: string;
}

/** Every pass of a team's checks, with its trials. */
export class Scores {
  constructor(
    private readonly database: Database,
    private readonly claims: Claims,
  ) {}

  /** Newest first. */
  of(teamPath: string, limit: number): StoredScore[] {
    return this.database
      .all<Row>('SELECT * FROM scores WHERE team_path = ? ORDER BY score_id DESC LIMIT ?', teamPath, limit)
      .map((row) => this.stored(row));
  }

  get(id: number): StoredScore {
    const row = this.database.get<Row>('SELECT * FROM scores WHERE score_id = ?', id);
    return row ? this.stored(row) : fail('not_found', `There is no score ${id}.`);
  }

  /** This host owns it. */
  add(teamPath: string, body: ScoreBody): number {
    const owner = this.claims.hostId;
    return this.database.insert('scores', { team_path: teamPath, owner, body: JSON.stringify(body) });
  }

  /** False if it has ended, or a living host has it. */
  claim(id: number): boolean {
    return this.database.transaction(() => {
      const { ended, isOwned } = this.get(id);
      if (!ended && !isOwned)
        this.database.run('UPDATE scores SET owner = ? WHERE score_id = ?', this.claims.hostId, id);
      return !ended && !isOwned;
    });
  }

  change(id: number, values: Partial<ScoreBody>): void {
    const sql = 'UPDATE scores SET body = json_patch(body, ?) WHERE score_id = ?';
    this.database.run(sql, JSON.stringify(values), id);
  }

  addTrial(id: number, trial: Trial): void {
    this.database.run('INSERT INTO score_trials VALUES (?, ?, ?)', id, trial.run_id, JSON.stringify(trial));
  }

  trials(id: number, after = 0): Trial[] {
    const sql = 'SELECT body FROM score_trials WHERE score_id = ? ORDER BY rowid LIMIT -1 OFFSET ?';
    return this.database.column<string>(sql, id, after).map((body) => this.database.parse<Trial>(body));
  }

  totals(id: number): Totals {
    const { models, ...sums } = this.database.get<Omit<Totals, 'models'> & { models: string }>(
      `SELECT count(*) AS total, total(body ->> 'verdict' = 'passed') AS passed, count(body ->> 'judged') AS model_judged,
         total(body ->> 'tokens') AS tokens, total(body ->> 'milliseconds') AS milliseconds, sum(body ->> 'cost') AS cost,
         json_group_array(DISTINCT body -> 'models') AS models
       FROM score_trials WHERE score_id = ?`,
      id,
    )!;
    return { ...sums, models: [...new Set(this.database.parse<string[][]>(models).flat())].toSorted() };
  }

  /** A verdict stays in the history. What it quoted goes with its run. */
  forgetDeletedRuns(): void {
    this.database.run(
      `UPDATE score_trials SET run_id = NULL, body = json_replace(
         json_set(body, '$.is_deleted', json('true')),
         '$.failures', json('[]'), '$.drifts', json('[]'), '$.judged.reason', '', '$.case.title', '')
       WHERE run_id IS NOT NULL AND run_id NOT IN (SELECT run_id FROM runs)`,
    );
  }

  private stored({ score_id, team_path, owner, body }: Row): StoredScore {
    const score = this.database.parse<ScoreBody>(body);
    return { ...score, score_id, team_path, isOwned: !score.ended && this.claims.isAlive(owner) };
  }
}
