import type { RunSummary } from '../../protocol/events/events';
import type { AccessKey, Listen } from '../../protocol/frames/outside';
import type { Database } from '../database';

export interface StoredKey extends AccessKey {
  /** The key itself is never stored. */
  public_key: string;
}

export type VisitRow = Pick<RunSummary, 'run_id' | 'status'> & { code: string | null; at: number };

/** Who may call the user's teams from outside, and what they have started. */
export class Callers {
  constructor(private readonly database: Database) {}

  keys(teamPath: string): AccessKey[] {
    const sql = 'SELECT key_id, name, created_at FROM access_keys WHERE team_path = ? ORDER BY rowid';
    return this.database.all<AccessKey>(sql, teamPath);
  }

  key(teamPath: string, keyId: string): StoredKey | undefined {
    return this.database.get('SELECT * FROM access_keys WHERE team_path = ? AND key_id = ?', teamPath, keyId);
  }

  addKey(teamPath: string, { key_id, name, public_key, created_at }: StoredKey): void {
    const sql = 'INSERT INTO access_keys VALUES (?, ?, ?, ?, ?)';
    this.database.synced(() => this.database.run(sql, key_id, teamPath, name, public_key, created_at));
  }

  revokeKey(teamPath: string, keyId: string): void {
    const sql = 'DELETE FROM access_keys WHERE team_path = ? AND key_id = ?';
    this.database.synced(() => this.database.run(sql, teamPath, keyId));
  }

  /** Says whether this is the token's first use, in any host. It is remembered until `forgetAt`. */
  spendToken(tokenId: string, forgetAt: number): boolean {
    return this.database.transaction(() => {
      this.database.run('DELETE FROM spent_tokens WHERE forget_at < ?', Date.now());
      return (
        this.database.run('INSERT OR IGNORE INTO spent_tokens VALUES (?, ?)', tokenId, forgetAt).changes > 0
      );
    });
  }

  publications(): Map<string, Listen> {
    const rows = this.database.all<{ team_path: string; listen: string }>('SELECT * FROM publications');
    return new Map(rows.map(({ team_path, listen }) => [team_path, this.database.parse<Listen>(listen)]));
  }

  keepPublication(teamPath: string, listen: Listen): void {
    this.database.run('INSERT OR REPLACE INTO publications VALUES (?, ?)', teamPath, JSON.stringify(listen));
  }

  dropPublication(teamPath: string): void {
    this.database.synced(() => this.database.run('DELETE FROM publications WHERE team_path = ?', teamPath));
  }

  /** The latest runs in the chats whose ids begin with `prefix`, by the time of their last event. */
  visits(prefix: string, limit: number): VisitRow[] {
    return this.database.all<VisitRow>(
      `SELECT run_id, status, body ->> '$.error.code' AS code, at
       FROM (SELECT * FROM runs WHERE chat_id >= ? AND chat_id < ? ORDER BY id DESC LIMIT ?)
       JOIN events ON run = id AND seq = last_seq ORDER BY at DESC, run_id DESC`,
      prefix,
      `${prefix}~`,
      limit,
    );
  }

  openVisits(prefix: string): number {
    const sql = 'SELECT count(*) FROM runs WHERE ended_at IS NULL AND chat_id >= ? AND chat_id < ?';
    return this.database.number(sql, prefix, `${prefix}~`);
  }
}
