import type { CheckResult } from '../protocol/team/checks';
import type { Database } from './database';

/** The fingerprint is of the check and the team that it ran on. */
export type StoredResult = Omit<CheckResult, 'is_current'> & { fingerprint: string };

/** The latest result of each check, offline and on each model. */
export class CheckResults {
  constructor(private readonly database: Database) {}

  /** In the order of their first runs. */
  of(teamPath: string): StoredResult[] {
    return this.database
      .all<{ body: string }>('SELECT body FROM check_results WHERE team_path = ? ORDER BY rowid', teamPath)
      .map(({ body }) => this.database.parse<StoredResult>(body));
  }

  put(teamPath: string, result: StoredResult): void {
    this.database.run(
      'INSERT INTO check_results VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET body = excluded.body',
      teamPath,
      result.id,
      JSON.stringify([result.offline ?? false, result.model ?? null]),
      JSON.stringify(result),
    );
  }

  /** A result quotes its runs, and so goes with any of them. */
  forgetDeletedRuns(): void {
    this.database.run(
      `DELETE FROM check_results WHERE EXISTS (SELECT 1 FROM json_each(body, '$.trials')
         WHERE value ->> 'run_id' NOT IN (SELECT run_id FROM runs))`,
    );
  }

  forget(teamPath: string, checkId: string): void {
    this.database.run('DELETE FROM check_results WHERE team_path = ? AND check_id = ?', teamPath, checkId);
  }
}
