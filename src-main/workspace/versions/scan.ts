// Lists a workspace without reading its files.
import { type Stats, lstatSync, readdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { attempt } from '../../domain/attempt';
import { fail } from '../../domain/problem';
import type { FileVersion } from '../../protocol/views/changes';
import { isWithin, shownPath } from '../paths';

export const MAX_ENTRIES = 200_000;
export const SKIPPED_FOLDERS = ['node_modules', '.venv', 'venv', '__pycache__'];
/** Blocking calls are three times as fast here as the thread pool's, so the scan makes those, and pauses. */
const ENTRIES_BETWEEN_PAUSES = 2000;

/** A version, with what tells whether the file has been written since. */
export interface Entry extends FileVersion {
  /** Relative to the workspace, with forward slashes. */
  path: string;
  ctime: number;
  inode: number;
  /** It was read so soon after a write that another write could have left the same times. */
  fresh?: true;
}

export interface Place {
  root: string;
  dataFolder: string;
}

const isGit = (name: string): boolean => name.length === 4 && name.toLowerCase() === '.git';

export const isInGit = (path: string): boolean => path.split('/').some(isGit);

/** Whether a scan would come to this path. */
export function isScanned(path: string): boolean {
  return !path
    .split('/')
    .slice(0, -1)
    .some((name) => isGit(name) || SKIPPED_FOLDERS.includes(name));
}

export function versionOf(entry: Entry | undefined): FileVersion | null {
  if (!entry) return null;
  const { kind, mode, size, mtime, hash, target } = entry;
  return { kind, mode, size, mtime, ...(hash && { hash }), ...(target !== undefined && { target }) };
}

function kindOf(stats: Stats, name = ''): Entry['kind'] | undefined {
  if (isGit(name)) return 'skipped';
  if (stats.isFile()) return 'file';
  if (stats.isDirectory()) return SKIPPED_FOLDERS.includes(name) ? 'skipped' : 'folder';
  return stats.isSymbolicLink() ? 'link' : undefined;
}

function entryOf(real: string, path: string, name?: string): Entry | undefined {
  const stats = attempt(() => lstatSync(real, { throwIfNoEntry: false }));
  const kind = stats && kindOf(stats, name);
  if (!stats || !kind) return undefined;
  const mode = stats.mode & 0o7777;
  // A folder's times change with its content, which has entries of its own.
  if (kind === 'folder' || kind === 'skipped')
    return { path, kind, mode, size: 0, mtime: 0, ctime: 0, inode: 0 };
  return { path, kind, mode, size: stats.size, mtime: stats.mtimeMs, ctime: stats.ctimeMs, inode: stats.ino };
}

/** What is at one path. As in a scan, nothing is behind a link. */
export function scanPath(root: string, path: string): Entry | undefined {
  const names = path.split('/');
  let entry: Entry | undefined;
  for (const [at, name] of names.entries()) {
    if (at > 0 && (!entry || entry.kind === 'link')) return undefined;
    entry = entryOf(join(root, ...names.slice(0, at + 1)), path, name);
  }
  return entry;
}

export const namesIn = (folder: string): string[] => attempt(() => readdirSync(folder)) ?? [];

function refuseAsTooLarge(most: number): never {
  const count = most.toLocaleString('en');
  return fail(
    'too_large',
    `Commands and copies need a workspace of at most ${count} files. Choose a smaller folder.`,
  );
}

/** Names cost a tenth of what entries do, so a low limit is tried on them first. */
function hasMoreThan(most: number, { root, dataFolder }: Place): boolean {
  let count = 0;
  const folders = [root];
  for (const folder of folders) {
    const found = attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
    if ((count += found.length) > most) return true;
    for (const { name } of found.filter((entry) => entry.isDirectory()))
      if (!isGit(name) && !SKIPPED_FOLDERS.includes(name) && join(folder, name) !== dataFolder)
        folders.push(join(folder, name));
  }
  return false;
}

/** Every file, link and folder, each after the folder that holds it. Follows no link. A `whole` scan skips no folder. */
export async function scan(
  { root, dataFolder }: Place,
  most = MAX_ENTRIES,
  { whole = false } = {},
): Promise<Entry[]> {
  if (most < MAX_ENTRIES && hasMoreThan(most, { root, dataFolder })) refuseAsTooLarge(most);
  const hidden = isWithin(dataFolder, root) ? shownPath(dataFolder, root) : undefined;
  const base = root.endsWith(sep) ? root : root + sep;
  const entries: Entry[] = [];
  const folders = [''];
  for (const folder of folders) {
    const names = namesIn(base + folder);
    if (entries.length + names.length > most) refuseAsTooLarge(most);
    for (const name of names) {
      const path = folder + name;
      const entry = path === hidden ? undefined : entryOf(base + path, path, whole ? undefined : name);
      if (!entry) continue;
      if (entry.kind === 'folder') folders.push(`${path}/`);
      if (entries.push(entry) % ENTRIES_BETWEEN_PAUSES === 0) await breathe();
    }
  }
  return entries;
}
