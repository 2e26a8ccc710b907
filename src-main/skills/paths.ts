import { readlink, realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fail } from '../protocol/problem';

const MAX_LINKS = 40;

/** Whether `path` is `folder` or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Where a write to `path` would land: every link is followed, also one whose target does not exist yet. */
export function realPath(path: string): Promise<string> {
  let links = 0;
  async function follow(current: string): Promise<string> {
    const existing = await realpath(current).catch(() => undefined);
    if (existing !== undefined || dirname(current) === current) return existing ?? current;
    const parent = await follow(dirname(current));
    const entry = join(parent, basename(current));
    const target = await readlink(entry).catch(() => undefined);
    if (target === undefined) return entry;
    if (++links > MAX_LINKS) fail('bad_input', `The links at ${basename(path)} form a loop.`);
    return follow(resolve(parent, target));
  }
  return follow(resolve(path));
}

/** A path below `root` as skills and models see it. */
export function shownPath(path: string, root: string): string {
  return relative(root, path).split(sep).join('/');
}
