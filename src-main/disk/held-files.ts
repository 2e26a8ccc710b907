// On Windows, a virus scanner or an indexer holds a new file for a moment, and a rename fails meanwhile.
import { renameSync as renameOnceSync } from 'node:fs';
import { rename as renameOnce } from 'node:fs/promises';
import { retryifyAsync, retryifySync } from 'stubborn-utils';

const PATIENCE = { timeout: 3000 };

function isRetriable(error: unknown): boolean {
  const { code = '' } = error as NodeJS.ErrnoException;
  return process.platform === 'win32' && ['EPERM', 'EBUSY', 'EACCES'].includes(code);
}

export const whileHeld = (work: () => Promise<void>): Promise<void> =>
  retryifyAsync(work, { isRetriable })(PATIENCE)();

export const whileHeldSync = (work: () => void): void => retryifySync(work, { isRetriable })(PATIENCE)();

export const rename = (from: string, to: string): Promise<void> => whileHeld(() => renameOnce(from, to));

export const renameSync = (from: string, to: string): void => whileHeldSync(() => renameOnceSync(from, to));
