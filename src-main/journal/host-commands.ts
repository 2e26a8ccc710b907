import { setTimeout as sleep } from 'node:timers/promises';
import { fail } from '../domain/problem';
import type { Result } from '../protocol/problem';
import type { Claims } from './claims';
import type { Database } from './database';

const POLL_MS = 25;
const PATIENCE_MS = 30_000;

export interface PassedCommand {
  id: number;
  name: string;
  input: unknown;
}

/** Carries commands, such as stop and approve, from any host to the one that owns a run. */
export class HostCommands {
  constructor(
    private readonly database: Database,
    private readonly claims: Claims,
  ) {}

  /** Gives the owner's answer, or undefined if it ended before it gave one. */
  async pass(owner: string, name: string, input: unknown): Promise<Result<unknown> | undefined> {
    const insert = 'INSERT INTO commands (owner, name, input) VALUES (?, ?, ?)';
    const { id } = this.database.run(insert, owner, name, JSON.stringify(input));
    try {
      for (let waited = 0; waited < PATIENCE_MS; waited += POLL_MS) {
        await sleep(POLL_MS);
        // Looked at first: an owner that answers and then exits has still answered.
        const alive = this.claims.isAlive(owner);
        const row = this.database.get<{ result: string | null }>(
          'SELECT result FROM commands WHERE id = ?',
          id,
        );
        if (row?.result) return JSON.parse(row.result) as Result<unknown>;
        if (!alive) return undefined;
      }
      return fail('timeout', 'The Muster process that owns this run does not answer.', {
        retryable: true,
        hint: 'It may be suspended. Bring it back or end it, then try again.',
      });
    } finally {
      this.database.run('DELETE FROM commands WHERE id = ?', id);
    }
  }

  waiting(): PassedCommand[] {
    const sql = 'SELECT id, name, input FROM commands WHERE owner = ? AND result IS NULL ORDER BY id';
    return this.database
      .all<PassedCommand & { input: string }>(sql, this.claims.hostId)
      .map((row) => ({ ...row, input: JSON.parse(row.input) as unknown }));
  }

  answer(id: number, result: Result<unknown>): void {
    this.database.run('UPDATE commands SET result = ? WHERE id = ?', JSON.stringify(result), id);
  }
}
