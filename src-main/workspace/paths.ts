import { readlink, realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fail } from '../domain/problem';

const MAX_LINKS = 40;

/** An empty name, `.` or `..`, or on Windows a slash of the other kind. */
const NEEDS_RESOLVING = sep === '/' ? /(^|\/)\.{0,2}(\/|$)/ : /(^|\\)\.{0,2}(\\|$)|\//;

/** As `relative`, which is too slow to be asked about every file of a large folder. */
function wayFrom(folder: string, path: string): string {
  const rest = path[folder.length] === sep && path.startsWith(folder) ? path.slice(folder.length + 1) : '';
  return folder === '' || NEEDS_RESOLVING.test(rest) ? relative(folder, path) : rest;
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  const way = wayFrom(folder, path);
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

/** The path in `copy` that stands for one in `original`. Any other path stays as it is. */
export function inCopy(path: string, original: string | undefined, copy: string): string {
  const isCopied = original && isWithin(path, original) && !isWithin(path, copy);
  return isCopied ? join(copy, relative(original, path)) : path;
}

/** A path below `root` as skills and models see it. */
export function shownPath(path: string, root: string): string {
  return wayFrom(root, path).replaceAll(sep, '/');
}

/** The same text for names that a person would take for the same: in any Unicode form, case, space, quote or dash. */
export function looksOf(name: string): string {
  return name
    .replace(/[\u2018-\u201B\u02BC\u2032\u00B4`]/g, "'")
    .replace(/[\u201C-\u201F\u2033]/g, '"')
    .normalize('NFKC')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replace(/\s/g, ' ')
    .replace(/[\p{Pd}\u2212]/gu, '-')
    .toLowerCase();
}

/** A path to match against rules of names. Windows ignores a name's last dots and spaces, and its stream's name. */
export function ruleName(shown: string): string {
  const folded = /^[ -~]*$/.test(shown) ? shown.toLowerCase() : looksOf(shown);
  if (!/[. ](\/|$)|:/.test(folded)) return folded;
  return folded.replace(/(?<=[^/. ])[. ]*(:[^/]*)?(?=\/|$)/g, '');
}

/** The folders that hold `path`, from its own up to the top of the disk. */
export function foldersAbove(path: string): string[] {
  const up = dirname(path);
  return up === path ? [] : [up, ...foldersAbove(up)];
}
