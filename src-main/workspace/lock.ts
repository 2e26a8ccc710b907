// One writer of a file at a time, across calls, processes and hosts that share a data folder.
//
// A lock's file cannot be deleted safely while another process may be opening it, so paths share a fixed number of them.
import { hash } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLock } from '../disk/file-lock';
import { inLine } from '../disk/in-line';
import { fail } from '../domain/problem';
import { looksOf } from './paths';

const MAX_WAIT_SECONDS = 60;
const RETRY_MS = 10;

/**
 * Runs `work` once nobody else is writing the file at `realPath`, which need not exist. `work` must not ask for
 * another turn, even for another file: the two may share a lock.
 */
export function inTurn<T>(dataFolder: string, realPath: string, work: () => Promise<T>): Promise<T> {
  return inTurns(dataFolder, [realPath], work);
}

/** The same for several files. Everybody takes the locks in one order, so no two wait for each other. */
export function inTurns<T>(dataFolder: string, realPaths: string[], work: () => Promise<T>): Promise<T> {
  const nameOf = (path: string): string => hash('sha256', looksOf(path)).slice(0, 2);
  const locks = [...new Map(realPaths.map((path) => [nameOf(path), path]))].sort();
  return locks.reduceRight(
    (inner, [name, path]) =>
      () =>
        underLock(join(dataFolder, 'locks', `${name}.lock`), path, inner),
    work,
  )();
}

/** Runs `work` while holding `lockFile`. `subject` is what the lock guards, for the error if it stays busy. */
export function underLock<T>(lockFile: string, subject: string, work: () => Promise<T>): Promise<T> {
  return inLine(lockFile, () => holding(lockFile, subject, work));
}

async function holding<T>(lockFile: string, subject: string, work: () => Promise<T>): Promise<T> {
  const deadline = performance.now() + MAX_WAIT_SECONDS * 1000;
  let release: (() => void) | undefined;
  while (!(release = await tryLock(lockFile))) {
    if (performance.now() > deadline) {
      const message = `Another Muster process has kept ${subject} busy for ${MAX_WAIT_SECONDS} seconds.`;
      fail('timeout', message, { retryable: true });
    }
    await sleep(RETRY_MS * (0.5 + Math.random()));
  }
  try {
    return await work();
  } finally {
    release();
  }
}
