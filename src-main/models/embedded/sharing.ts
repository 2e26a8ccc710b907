import { hash } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { tryLock } from '../../disk/file-lock';
import { OWNER_ONLY } from '../../disk/private-folder';
import { fail } from '../../domain/problem';
import type { Endpoint } from './wire';

/**
 * Lets the hosts of one data folder share a loaded model. The first to use a model takes its lock, and leaves its
 * gateway's address beside it. It keeps the lock until it turns to another model, or ends.
 */
export class Sharing {
  private readonly inTurn = pLimit(1);
  private held?: { path: string; release: () => void };

  constructor(private readonly home: string) {}

  /** The gateway of the host that has this model, or undefined if that is now this one. */
  holderOf(path: string, own: Endpoint): Promise<Endpoint | undefined> {
    return this.inTurn(async () => {
      if (this.held?.path === path) return undefined;
      const name = join(this.home, 'locks', `model-${hash('sha256', path).slice(0, 16)}`);
      const release = await tryLock(`${name}.lock`);
      if (!release) return readAddress(`${name}.json`);
      this.release();
      await writeFile(`${name}.json`, JSON.stringify(own), { mode: OWNER_ONLY.file }).catch(
        (error: unknown) => {
          release();
          throw error;
        },
      );
      this.held = { path, release };
      return undefined;
    });
  }

  release(): void {
    this.held?.release();
    this.held = undefined;
  }
}

/** It fails only in the moment after the other host has taken the lock. */
async function readAddress(file: string): Promise<Endpoint> {
  try {
    return JSON.parse(await readFile(file, 'utf8')) as Endpoint;
  } catch {
    return fail('model_failed', 'Another Muster is just taking up this model.', { retryable: true });
  }
}
