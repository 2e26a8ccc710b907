// Keeps the data folder's indexes within their limits.
import { readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../domain/attempt';
import { indexesIn, removeIndex } from './database';
import { INDEX_LIMITS } from './limits';

const DAY_MS = 24 * 60 * 60 * 1000;

/** The one that was used last comes first. */
export function listIndexes(dataFolder: string): { file: string; size: number; usedAt: number }[] {
  const folder = indexesIn(dataFolder);
  return (attempt(() => readdirSync(folder)) ?? [])
    .filter((name) => name.endsWith('.sqlite'))
    .flatMap((name) => {
      const file = join(folder, name);
      const stats = statSync(file, { throwIfNoEntry: false });
      return stats ? [{ file, size: stats.size, usedAt: stats.mtimeMs }] : [];
    })
    .sort((a, b) => b.usedAt - a.usedAt);
}

/** `inUse` stays. Windows refuses to delete one that another process has open, which can wait until the next time. */
export function prune(dataFolder: string, inUse: string): void {
  attempt(() => utimesSync(inUse, new Date(), new Date()));
  let bytes = 0;
  for (const { file, size, usedAt } of listIndexes(dataFolder)) {
    const isOld = Date.now() - usedAt > INDEX_LIMITS.unusedDays * DAY_MS;
    if (file !== inUse && (isOld || bytes + size > INDEX_LIMITS.allBytes)) attempt(() => removeIndex(file));
    else bytes += size;
  }
}
