import type { Problem } from '../../protocol/problem';
import type { Database } from '../database';

export interface TriggerKey {
  team_path: string;
  trigger_id: string;
}

export interface TriggerState extends TriggerKey {
  approved: string | null;
  host: string | null;
  cursor: number | null;
  since: number | null;
  root: string | null;
  failures: number;
  paused: Problem | null;
}

/** A file's stamp, and when it was found to be gone. */
export interface KnownFile {
  stamp: string;
  gone_at: number | null;
}

export const OF_TRIGGER = 'team_path = ? AND trigger_id = ?';
export const keyValues = ({ team_path, trigger_id }: TriggerKey): [string, string] => [team_path, trigger_id];

/** Each trigger's switch, and how far it has come. */
export class TriggerStates {
  constructor(private readonly database: Database) {}

  /** For a firing and the change of state that goes with it. */
  together<Value>(work: () => Value): Value {
    return this.database.synced(work);
  }

  teamsSwitchedOn(): string[] {
    return this.database.column('SELECT DISTINCT team_path FROM triggers WHERE approved IS NOT NULL');
  }

  ofTeam(teamPath: string): TriggerState[] {
    return this.select('team_path = ?', teamPath);
  }

  get(key: TriggerKey): TriggerState | undefined {
    return this.select(OF_TRIGGER, ...keyValues(key))[0];
  }

  change(key: TriggerKey, changes: Partial<Omit<TriggerState, keyof TriggerKey>>): void {
    const entries = Object.entries(changes);
    const names = entries.map(([name]) => name);
    this.database.run(
      `INSERT INTO triggers (team_path, trigger_id, ${names.join()}) VALUES (?, ?${', ?'.repeat(names.length)})
       ON CONFLICT DO UPDATE SET ${names.map((name) => `${name} = excluded.${name}`).join()}`,
      ...keyValues(key),
      ...entries.map(([, value]) =>
        value !== null && typeof value === 'object' ? JSON.stringify(value) : value,
      ),
    );
  }

  forget(key: TriggerKey): void {
    this.database.run(`DELETE FROM triggers WHERE ${OF_TRIGGER}`, ...keyValues(key));
    this.forgetFiles(key);
  }

  files(key: TriggerKey): Map<string, KnownFile> {
    const sql = `SELECT path, stamp, gone_at FROM trigger_files WHERE ${OF_TRIGGER}`;
    const rows = this.database.all<KnownFile & { path: string }>(sql, ...keyValues(key));
    return new Map(rows.map(({ path, ...file }) => [path, file]));
  }

  file(key: TriggerKey, path: string): KnownFile | undefined {
    const sql = `SELECT stamp, gone_at FROM trigger_files WHERE ${OF_TRIGGER} AND path = ?`;
    return this.database.get<KnownFile>(sql, ...keyValues(key), path);
  }

  noteFile(key: TriggerKey, path: string, { stamp, gone_at }: KnownFile): void {
    const sql = 'INSERT OR REPLACE INTO trigger_files VALUES (?, ?, ?, ?, ?)';
    this.database.run(sql, ...keyValues(key), path, stamp, gone_at);
  }

  /** All of them, or those that have been gone since before that time. */
  forgetFiles(key: TriggerKey, goneBefore: number | null = null): void {
    const sql = `DELETE FROM trigger_files WHERE ${OF_TRIGGER} AND (? IS NULL OR gone_at < ?)`;
    this.database.run(sql, ...keyValues(key), goneBefore, goneBefore);
  }

  private select(where: string, ...values: string[]): TriggerState[] {
    return this.database
      .all<Omit<TriggerState, 'paused'> & { paused: string | null }>(
        `SELECT * FROM triggers WHERE ${where}`,
        ...values,
      )
      .map((row) => ({ ...row, paused: this.database.parse<Problem | null>(row.paused) }));
  }
}
