import { stat } from 'node:fs/promises';

/** Some files as they were at one moment. */
export type Stamp = Map<string, string>;

async function versionOf(path: string, readAt = Infinity): Promise<string> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats) return 'missing';
  return stats.ctimeMs > readAt ? 'unknown' : `${stats.mtimeMs} ${stats.ctimeMs} ${stats.size}`;
}

/** Adds the files that are new to the stamp. One that changed after `readAt` may have been read in either form. */
export async function extend(stamp: Stamp, paths: string[], readAt?: number): Promise<Stamp> {
  const added = paths.filter((path) => !stamp.has(path));
  await Promise.all(added.map(async (path) => stamp.set(path, await versionOf(path, readAt))));
  return stamp;
}

export async function isCurrent(stamp: Stamp): Promise<boolean> {
  const same = await Promise.all([...stamp].map(async ([path, was]) => (await versionOf(path)) === was));
  return same.every(Boolean);
}
