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
    return this.database.all<{ path: string }>('SELECT path FROM teams').map(({ path }) => path);
  }

  /** Trust, once given, lasts until the team is forgotten. */
  rememberTeam(path: string, trusted: boolean): void {
    const sql =
      'INSERT INTO teams VALUES (?, ?) ON CONFLICT DO UPDATE SET trusted = 1 WHERE excluded.trusted > trusted';
    this.database.run(sql, path, Number(trusted));
  }

  forgetTeam(path: string): void {
    this.database.transaction(() => {
      this.database.run('DELETE FROM teams WHERE path = ?', path);
      for (const table of ['grants', 'access_keys', 'publications', 'memory'])
        this.database.run(`DELETE FROM ${table} WHERE team_path = ?`, path);
    });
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
}
