// Brings the store up to the workspace as it is now, and says what differs. Call these exclusively.
import { isSameVersion } from '../../domain/files/versions';
import { keepEntries } from './contents';
import { type Update, advance, latestEntries, latestEntry } from './history';
import type { Spared } from './prune';
import { type Entry, isScanned, scanPath, versionOf } from './scan';
import type { Difference } from './steps';
import { LIMITS, type VersionStore } from './store';

/** How much a look may read. The smallest files come first. */
export interface Budget {
  files: number;
  bytes: number;
}

export const EVERYTHING: Budget = { files: Infinity, bytes: Infinity };

/** `at` is when the file was last written. Nothing tells that for a deletion or a folder, which have 0. */
export type Finding = Difference & { at: number };

/** Runs in the transaction that records the findings, so that a kill cannot come between the two. */
export type Credit = (findings: Finding[]) => void;

function hasSameStamp(a: Entry, b: Entry): boolean {
  return (
    a.ctime === b.ctime &&
    a.mtime === b.mtime &&
    a.size === b.size &&
    a.inode === b.inode &&
    a.mode === b.mode &&
    a.kind === b.kind
  );
}

function isSame(known: Entry, found: Entry): boolean {
  const isUnread = found.kind === 'file' && !(known.hash && found.hash);
  return isUnread ? hasSameStamp(known, found) : isSameVersion(known, found);
}

function within(entries: Entry[], { files, bytes }: Budget): Entry[] {
  let total = 0;
  const readable = entries.filter(({ kind, size }) => kind === 'file' && size <= LIMITS.fileBytes);
  return [
    ...entries.filter(({ kind }) => kind === 'link'),
    ...readable
      .sort((a, b) => a.size - b.size)
      .filter(({ size }, at) => at < files && (total += size) <= bytes),
  ];
}

function commit(
  store: VersionStore,
  root: string,
  known: (path: string) => Entry | undefined,
  { found, gone }: { found: Entry[]; gone: string[] },
  credit: Credit,
): void {
  const update: Update = { put: [], amended: [], gone };
  for (const entry of found) {
    const before = known(entry.path);
    if (!before || !isSame(before, entry)) update.put.push(entry);
    else if (entry.hash || entry.kind !== 'file') update.amended.push(entry);
  }
  const finding = (path: string, entry?: Entry): Finding => ({
    path,
    before: versionOf(known(path)),
    after: versionOf(entry),
    at: entry?.ctime ?? 0,
  });
  const findings = [
    ...gone.map((path) => finding(path)),
    ...update.put.map((entry) => finding(entry.path, entry)),
  ];
  store.transaction(() => {
    advance(store, root, update);
    credit(findings);
  });
}

/** `entries` are a whole scan. Only the files whose times changed are read. */
export async function observeAll(
  store: VersionStore,
  spared: Spared,
  entries: Entry[],
  budget: Budget,
  credit: Credit,
): Promise<void> {
  const known = latestEntries(store, spared.root);
  const found: Entry[] = [];
  let stayed = 0;
  let room = LIMITS.workspaceBytes;
  for (const entry of entries) {
    const before = known.get(entry.path);
    if (before) {
      stayed++;
      // One string for a path, so that whoever looks it up again need not hash it again.
      entry.path = before.path;
    }
    if (!before || before.fresh || !hasSameStamp(before, entry) || (before.kind === 'file' && !before.hash))
      found.push(entry);
    else room -= entry.size;
  }
  const present = stayed === known.size ? undefined : new Set(entries.map(({ path }) => path));
  const gone = present ? [...known.keys()].filter((path) => !present.has(path)) : [];
  await keepEntries(store, within(found, { ...budget, bytes: Math.min(budget.bytes, room) }), spared);
  commit(store, spared.root, (path) => known.get(path), { found, gone }, credit);
}

/** Reads what is at these paths, whatever their times say. */
export async function observePaths(
  store: VersionStore,
  spared: Spared,
  paths: string[],
  credit: Credit,
): Promise<Map<string, Entry>> {
  const { root } = spared;
  const entries = paths.flatMap((path) => scanPath(root, path) ?? []);
  await keepEntries(store, within(entries, EVERYTHING), spared);
  const present = new Map(entries.map((entry) => [entry.path, entry]));
  const known = new Map(paths.filter(isScanned).map((path) => [path, latestEntry(store, root, path)]));
  const found = entries.filter(({ path }) => known.has(path));
  const gone = [...known].flatMap(([path, entry]) => (entry && !present.has(path) ? [path] : []));
  commit(store, root, (path) => known.get(path), { found, gone }, credit);
  return present;
}
