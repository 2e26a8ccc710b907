import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeWholeSync } from '../disk/write-whole';
import { attempt } from '../domain/attempt';
import { fail } from '../domain/problem';
import type { Result } from '../protocol/problem';
import type { Claims } from './claims';

const POLL_MS = 25;
/** How long a command waits to be taken up. Carrying it out may take any time. */
const PATIENCE_MS = 30_000;
const COMMAND = '.command';

export interface PassedCommand {
  name: string;
  input: unknown;
  answer(result: Result<unknown>): void;
}

interface CommandFile {
  name: string;
  input: unknown;
  from: string;
}

function put(path: string, value: unknown): void {
  mkdirSync(dirname(path), { recursive: true });
  writeWholeSync(path, JSON.stringify(value), { mode: 0o600 });
}

function take<Value>(path: string): Value | undefined {
  const text = attempt(() => readFileSync(path, 'utf8'));
  if (text === undefined) return undefined;
  rmSync(path, { force: true });
  return JSON.parse(text) as Value;
}

/**
 * Carries a command from any host to the one that must carry it out: a run's owner, or the host with a team's port.
 * Commands hold prompts and keys, so each is a file that is deleted as it is read, and none enters the journal.
 */
export class HostCommands {
  private passed = 0;

  constructor(private readonly claims: Claims) {}

  /** Gives that host's answer, or undefined if it ended, or `signal` aborted, before it gave one. */
  async pass(
    hostId: string,
    name: string,
    input: unknown,
    signal?: AbortSignal,
  ): Promise<Result<unknown> | undefined> {
    const { claims } = this;
    const id = `${Date.now()}-${String(this.passed++).padStart(9, '0')}-${claims.hostId}`;
    const file = join(claims.folderOf(hostId), id + COMMAND);
    put(file, { name, input, from: claims.hostId } satisfies CommandFile);
    try {
      for (let waited = 0; ; waited += POLL_MS) {
        await sleep(POLL_MS);
        // Looked at first: a host that answers and then exits has still answered.
        const alive = claims.isAlive(hostId);
        const result = take<Result<unknown>>(join(claims.folderOf(claims.hostId), id));
        if (!alive) claims.forget(hostId);
        if (result || !alive || signal?.aborted) return result;
        if (waited >= PATIENCE_MS && existsSync(file)) break;
      }
      return fail('timeout', 'The Muster process that has this run or team does not answer.', {
        retryable: true,
        hint: 'It may be suspended. Bring it back or end it, then try again.',
      });
    } finally {
      rmSync(file, { force: true });
    }
  }

  /** Those for this host, oldest first. Each is given once. */
  takeWaiting(): PassedCommand[] {
    const { claims } = this;
    const folder = claims.folderOf(claims.hostId);
    const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(COMMAND)) : [];
    return names.sort().flatMap((name) => {
      const command = take<CommandFile>(join(folder, name));
      if (!command) return [];
      const answer = (result: Result<unknown>): void => {
        if (claims.isAlive(command.from))
          put(join(claims.folderOf(command.from), basename(name, COMMAND)), result);
      };
      return { ...command, answer };
    });
  }
}
