import { fail } from '../domain/problem';
import type { Settings } from '../protocol/api';
import type { Grant } from '../protocol/events/approval';
import type { Database } from './database';

const DEFAULT_SETTINGS: Settings = { default_model: {}, theme: 'system', last_team: null, last_chat: null };

export type GrantKey = Pick<Grant, 'team_path' | 'agent_id' | 'skill' | 'scope'>;

/** What the user has chosen: settings, known and trusted teams, and standing approvals. */
export class Preferences {
  constructor(private readonly database: Database) {}

  settings(): Settings {
    const rows = this.database.all<{ key: string; value: string }>('SELECT key, value FROM settings');
    return {
      ...DEFAULT_SETTINGS,
      ...Object.fromEntries(rows.map(({ key, value }) => [key, this.database.parse(value)])),
    };
  }

  changeSettings(changes: Partial<Settings>): Settings {
    this.database.transaction(() => {
      for (const [key, value] of Object.entries(changes)) {
        if (value === undefined) continue;
        this.database.run('INSERT OR REPLACE INTO settings VALUES (?, ?)', key, JSON.stringify(value));
      }
    });
    return this.settings();
  }

  teamPaths(): string[] {
    return this.database.column('SELECT path FROM teams');
  }

  /** Trust, once given, lasts until the team is forgotten. */
  rememberTeam(path: string, trusted: boolean): void {
    const sql =
      'INSERT INTO teams VALUES (?, ?) ON CONFLICT DO UPDATE SET trusted = 1 WHERE excluded.trusted > trusted';
    this.database.run(sql, path, Number(trusted));
  }

  /** Deletes all that is kept of a team but its chats. */
  forgetTeam(path: string): void {
    this.database.transaction(() => {
      this.database.run('DELETE FROM teams WHERE path = ?', path);
      for (const table of this.tablesByTeam())
        if (table !== 'runs') this.database.run(`DELETE FROM ${table} WHERE team_path = ?`, path);
    });
  }

  /** Gives all that is kept of a team, its chats too, to the path that its file has now. */
  moveTeam(from: string, to: string): void {
    const { database } = this;
    database.synced(() => {
      if (database.get('SELECT 1 FROM runs WHERE team_path = ? AND ended_at IS NULL', from))
        fail('conflict', 'The file keeps its name while a run of the team has not ended.');
      database.run('INSERT OR IGNORE INTO renamed_teams VALUES (?, ?)', from, from);
      database.run(
        "UPDATE settings SET value = json_quote(?) WHERE key = 'last_team' AND value ->> '$' = ?",
        to,
        from,
      );
      const firstEvents = 'seq = 1 AND run IN (SELECT id FROM runs WHERE team_path = ?)';
      database.run(
        `UPDATE events SET body = json_set(body, '$.team_path', ?) WHERE ${firstEvents}`,
        to,
        from,
      );
      database.run('UPDATE OR REPLACE teams SET path = ? WHERE path = ?', to, from);
      for (const table of this.tablesByTeam())
        database.run(`UPDATE ${table} SET team_path = ? WHERE team_path = ?`, to, from);
      const { breakpoints: { [from]: own, ...others } = {} } = this.settings();
      if (own)
        database.run(
          "UPDATE settings SET value = ? WHERE key = 'breakpoints'",
          JSON.stringify({ ...others, [to]: own }),
        );
    });
  }

  firstPathOf(path: string): string {
    const sql = 'SELECT first_path FROM renamed_teams WHERE team_path = ?';
    return this.database.column<string>(sql, path)[0] ?? path;
  }

  isReachedFromOutside(path: string): boolean {
    const sql =
      'SELECT 1 FROM publications WHERE team_path = ? UNION SELECT 1 FROM access_keys WHERE team_path = ?';
    return this.database.get(sql, path, path) !== undefined;
  }

  isTrusted(path: string): boolean {
    return this.database.get('SELECT 1 FROM teams WHERE path = ? AND trusted', path) !== undefined;
  }

  grants(): Grant[] {
    return this.database.all<Grant>('SELECT * FROM grants ORDER BY grant_id DESC');
  }

  findGrant({ team_path, agent_id, skill, scope }: GrantKey): Grant | undefined {
    const sql = 'SELECT * FROM grants WHERE team_path = ? AND agent_id = ? AND skill = ? AND scope = ?';
    return this.database.get<Grant>(sql, team_path, agent_id, skill, scope);
  }

  addGrant({ team_path, agent_id, skill, scope }: GrantKey): void {
    const sql =
      'INSERT OR IGNORE INTO grants (team_path, agent_id, skill, scope, created_at) VALUES (?, ?, ?, ?, ?)';
    this.database.run(sql, team_path, agent_id, skill, scope, Date.now());
  }

  revokeGrant(grantId: number): void {
    this.database.run('DELETE FROM grants WHERE grant_id = ?', grantId);
  }

  /** A table with a `team_path` follows its team, with no list to keep. */
  private tablesByTeam(): string[] {
    const sql = `SELECT one.name FROM sqlite_schema AS one, pragma_table_info(one.name) AS columns
      WHERE one.type = 'table' AND columns.name = 'team_path'`;
    return this.database.column(sql);
  }
}
