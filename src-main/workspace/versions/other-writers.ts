// Finds, among the changes that were credited to a running step, the files that somebody else saved meanwhile.
import { posix } from 'node:path';
import { readContent } from './contents';
import type { ChangeRow } from './steps';
import type { VersionStore } from './store';
import type { WriteTimes } from './write-times';

/** A file's time and the counters are not taken at one instant. */
const MARGIN_MS = 150;
/** Linux stores a written page within this time. */
const UNSTORED_MS = 40_000;
/** Without counters: nobody saves by hand this soon after a command has begun, or this many files. */
const BY_HAND = { afterMs: 2000, mostFiles: 10 };

/** Whether text was only added at the end of a file that had just been written, or cut from it. */
function mayBeUncounted(store: VersionStore, { before, after }: ChangeRow): boolean {
  if (!before || !after || after.mtime - before.mtime > UNSTORED_MS) return false;
  const [shorter, longer] = [before, after]
    .toSorted((a, b) => a.size - b.size)
    .map(({ hash }) => readContent(store, hash));
  return !shorter || !longer || shorter.equals(longer.subarray(0, shorter.length));
}

/** `times` are undefined where the system cannot tell. Then a file that a long command does not name is in doubt. */
export function savedByOthers(store: VersionStore, changes: ChangeRow[], times?: WriteTimes): ChangeRow[] {
  return changes.filter((change) => {
    const { step, path, before, after, doubt } = change;
    // An empty file takes no write, and a disk that keeps whole seconds dates one too roughly.
    if (doubt || after?.kind !== 'file' || after.size === 0 || after.mtime % 1000 === 0) return false;
    if (before?.hash === after.hash) return false;
    if (times) {
      const [from, to] = [after.mtime - MARGIN_MS, after.mtime + MARGIN_MS];
      if (!times.wasQuiet('disk', from, to)) return false;
      return times.wasQuiet('any', from, to) || !mayBeUncounted(store, change);
    }
    const mayBeByHand = changes.length <= BY_HAND.mostFiles && after.mtime > step.at + BY_HAND.afterMs;
    return (
      (step.open === 'command' || step.open === 'background') &&
      mayBeByHand &&
      !step.title.includes(posix.basename(path))
    );
  });
}
