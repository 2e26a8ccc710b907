import { statfsSync } from 'node:fs';
import { constants } from 'node:os';
import { dirname } from 'node:path';
import { ProblemError, problem, toProblem } from '../domain/problem';

// The binding gives only some errors a code, but SQLite's words for each are fixed.
const FULL = /^(database or disk is full|ENOSPC|EDQUOT|EFBIG)/;
const REFUSED = /disk I\/O error|unable to open database/;
const UNREADABLE = /disk image is malformed|file is not a database|malformed database schema/;
const { ENOSPC, EDQUOT, EFBIG } = constants.errno;
const NEXT_TO_NOTHING_BYTES = 256 * 1024;

export function isBusy(error: unknown): boolean {
  return error instanceof Error && /database is locked/.test(error.message);
}

export function freeBytes(folder: string): number {
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize;
}

/** A quota and a limit on a file's size count too: the mend is the same. */
function isOutOfRoom(error: unknown, file: string): boolean {
  const { message = '', systemErrno = 0 }: { message?: string; systemErrno?: number } = Object(error);
  if (FULL.test(message)) return true;
  if (!REFUSED.test(message)) return false;
  if ([ENOSPC, EDQUOT, EFBIG].includes(systemErrno)) return true;
  try {
    return freeBytes(dirname(file)) < NEXT_TO_NOTHING_BYTES;
  } catch {
    return false;
  }
}

export function damaged(file: string, how: string): ProblemError {
  return new ProblemError(
    problem('journal_damaged', `The journal ${file} is damaged: ${how}.`, {
      hint: 'Muster has not reset it. A repair saves all that can still be read, and keeps the damaged file.',
      command: 'muster repair',
    }),
  );
}

/** Tells a full disk from damage and from all else, since each has a mend of its own. */
export function storageError(error: unknown, file: string): ProblemError {
  if (error instanceof ProblemError) return error;
  const { message } = toProblem(error);
  if (isOutOfRoom(error, file)) {
    return new ProblemError(
      problem('disk_full', `There is no room left to write ${file}.`, {
        retryable: true,
        hint: 'All that was stored is safe. Free some disk space, or delete old runs, and then go on.',
      }),
    );
  }
  if (UNREADABLE.test(message)) return damaged(file, message);
  if (error instanceof SyntaxError || message === 'malformed JSON')
    return damaged(file, 'an entry cannot be read');
  return new ProblemError(
    problem('journal_failed', `The journal ${file} cannot be used: ${message}.`, {
      retryable: true,
      hint: isBusy(error)
        ? 'Another program holds it. Close that, and try again.'
        : 'Check the disk, and that you may write to this folder. Muster has not reset the journal.',
    }),
  );
}

export function guarded<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw storageError(error, file);
  }
}
