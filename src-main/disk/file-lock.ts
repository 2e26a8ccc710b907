// A lock between processes: an exclusive SQLite transaction on an empty file, which the operating system releases
// however the process ends.
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';

/** Gives the function that releases the lock, or undefined if somebody holds it. */
export async function tryLock(lockFile: string): Promise<(() => void) | undefined> {
  const { DatabaseSync } = await import('@photostructure/sqlite');
  await mkdir(dirname(lockFile), { recursive: true, mode: 0o700 });
  const lock = new DatabaseSync(lockFile, { timeout: 0 });
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return () => lock.close();
  } catch (error) {
    lock.close();
    if (error instanceof Error && /database is locked/.test(error.message)) return undefined;
    throw error;
  }
}
