// Finds, among the changes that were credited to a running step, the files that somebody else saved meanwhile.
import { lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { attempt } from '../../domain/attempt';
import { readContent } from './contents';
import type { ChangeRow } from './steps';
import type { VersionStore } from './store';
import type { Counter, WriteTimes } from './write-times';

/** A file's time is set just before a write is counted, and a page's count may precede its last write. */
const MARGIN_MS = { close: 10, wide: 150 };
/** A step that never paused for this long around a file's time would have been writing whenever the user saved. */
const PAUSE = { ms: 250, withinMs: 600 };
/** Linux stores a written page within this time. */
const UNSTORED_MS = 40_000;
/** Nobody saves by hand this soon after a command has begun. Its own results come at its end, or several at once. */
const BY_HAND = { afterStartMs: 1000, beforeEndMs: 500, aloneMs: 500, mostFiles: 10 };

/** Whether text was only added at the end of a file that had just been written, or cut from it. */
function mayBeUncounted(store: VersionStore, { step, path, before, after }: ChangeRow): boolean {
  if (!after) return false;
  if (!before) {
    const born = attempt(() => lstatSync(join(step.folder, path)).birthtimeMs) || after.mtime;
    return after.mtime - born > MARGIN_MS.wide;
  }
  if (after.mtime - before.mtime > UNSTORED_MS) return false;
  const [shorter, longer] = [before, after]
    .toSorted((a, b) => a.size - b.size)
    .map(({ hash }) => readContent(store, hash));
  return !shorter || !longer || shorter.equals(longer.subarray(0, shorter.length));
}

/** Whether the counters show that the step did not write the file. */
function isRuledOut(store: VersionStore, change: ChangeRow, at: number, times: WriteTimes): boolean {
  const wasQuiet = (counter: Counter, before: number): boolean =>
    times.wasQuiet(counter, at - before, at + MARGIN_MS.wide);
  if (wasQuiet('disk', MARGIN_MS.close) && wasQuiet('any', MARGIN_MS.close)) return true;
  return wasQuiet('disk', MARGIN_MS.wide) && !mayBeUncounted(store, change);
}

/** The changes that stand apart from the others in their folder: in time, or as one of a few. */
function standingApart(changes: ChangeRow[]): Set<ChangeRow> {
  const timeOf = (change?: ChangeRow): number => change?.after?.mtime ?? NaN;
  const files = changes.filter(({ after }) => after?.kind === 'file').sort((a, b) => timeOf(a) - timeOf(b));
  const folders = new Map<string, ChangeRow[]>(files.map(({ path }) => [posix.dirname(path), []]));
  for (const change of files) folders.get(posix.dirname(change.path))?.push(change);
  return new Set(
    [...folders.values()].flatMap((inFolder) =>
      inFolder.filter(
        (change, at) =>
          inFolder.length <= BY_HAND.mostFiles ||
          ![inFolder[at - 1], inFolder[at + 1]].some(
            (next) => Math.abs(timeOf(next) - timeOf(change)) < BY_HAND.aloneMs,
          ),
      ),
    ),
  );
}

function looksSavedByHand({ step, path }: ChangeRow, at: number, endedAt: number): boolean {
  return (
    (step.open === 'command' || step.open === 'background') &&
    at > step.at + BY_HAND.afterStartMs &&
    at < endedAt - BY_HAND.beforeEndMs &&
    !step.title.includes(posix.basename(path))
  );
}

/**
 * `certain` are those that the step cannot have written. `possible` look like a save by hand, where the system has no
 * counters or the step was writing all the time.
 */
export function savedByOthers(
  store: VersionStore,
  changes: ChangeRow[],
  endedAt: number,
  times?: WriteTimes,
): { certain: ChangeRow[]; possible: ChangeRow[] } {
  const apart = standingApart(changes);
  const found = { certain: [] as ChangeRow[], possible: [] as ChangeRow[] };
  for (const change of changes) {
    const { before, after, doubt } = change;
    // An empty file takes no write, and a disk that keeps whole seconds dates one too roughly.
    if (doubt || after?.kind !== 'file' || after.size === 0 || after.mtime % 1000 === 0) continue;
    if (before?.hash === after.hash) continue;
    const at = after.mtime;
    const wasSteady = !times?.paused(PAUSE.ms, at - PAUSE.withinMs, at + PAUSE.withinMs);
    if (times && isRuledOut(store, change, at, times)) found.certain.push(change);
    else if (wasSteady && apart.has(change) && looksSavedByHand(change, at, endedAt))
      found.possible.push(change);
  }
  return found;
}
