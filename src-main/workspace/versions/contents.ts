// The bytes of files, each stored once under its SHA-256.
import { createHash } from 'node:crypto';
import { closeSync, constants, fstatSync, openSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { attempt } from '../../domain/attempt';
import { type Spared, makeRoom } from './prune';
import type { Entry } from './scan';
import { LIMITS, type VersionStore } from './store';

const BATCH_MS = 50;
/** File times move in ticks: of milliseconds on most disks, and of up to 2 seconds on those that keep no fraction. */
const TICK_MS = { fine: 50, coarse: 2100 };

export const hashOf = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('base64url');

export function hasContent(store: VersionStore, hash: string): boolean {
  return store.get('SELECT 1 FROM contents WHERE hash = ?', hash) !== undefined;
}

export function readContent(store: VersionStore, hash: string | undefined): Buffer | undefined {
  const row = store.get<{ data: Uint8Array | null }>('SELECT data FROM contents WHERE hash = ?', hash ?? '');
  return row && Buffer.from(row.data ?? []);
}

/** Gives the hash, or undefined if there is no room. Call it in a transaction. */
export function keepContent(store: VersionStore, bytes: Uint8Array, spared: Spared): string | undefined {
  if (bytes.length > LIMITS.fileBytes) return undefined;
  const hash = hashOf(bytes);
  if (!hasContent(store, hash)) {
    if (!makeRoom(store, bytes.length, spared)) return undefined;
    // The driver binds no bytes as null.
    store.run(`INSERT INTO contents VALUES (?, coalesce(?, x''))`, hash, bytes);
  }
  spared.hashes.add(hash);
  return hash;
}

/** Undefined if it cannot be read, or is no longer an ordinary file of a size that is kept. */
export function readPlainFile(real: string): Buffer | undefined {
  let file: number | undefined;
  try {
    file = openSync(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const stats = fstatSync(file);
    return stats.isFile() && stats.size <= LIMITS.fileBytes ? readFileSync(file) : undefined;
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

export const targetOf = (real: string): string | undefined => attempt(() => readlinkSync(real));

/** Fills in each entry's `hash` or `target`, as far as it can be read and there is room. */
export async function keepEntries(store: VersionStore, entries: Entry[], spared: Spared): Promise<void> {
  const keep = (entry: Entry): void => {
    const real = join(spared.root, entry.path);
    if (Date.now() - entry.ctime < (entry.mtime % 1000 === 0 ? TICK_MS.coarse : TICK_MS.fine))
      entry.fresh = true;
    if (entry.kind === 'link') entry.target = targetOf(real);
    const bytes = entry.kind === 'file' && readPlainFile(real);
    if (bytes) entry.hash = keepContent(store, bytes, spared);
  };
  const waiting = entries.toReversed();
  while (waiting.length > 0) {
    store.transaction(() => {
      const until = performance.now() + BATCH_MS;
      for (let entry; performance.now() < until && (entry = waiting.pop());) keep(entry);
    });
    if (waiting.length > 0) await breathe();
  }
}
