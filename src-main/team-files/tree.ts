// A set of files to import from or to export, whether it is a folder, a zip archive or an upload.
import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { fail } from '../domain/problem';
import { MAX } from '../protocol/limits';
import { NOT_ENTERED } from '../protocol/team/exchange';
import { TOO_LARGE, refuse } from './source';

/** By path, with `/` between its parts. */
export type Files = Map<string, Buffer>;

export interface Tree {
  /** What the folder or archive is called. */
  name: string;
  paths: string[];
  /** Symbolic links that were not followed. */
  links: string[];
  sizeOf(path: string): number;
  read(path: string): Buffer;
}

const MAX_DEPTH = 12;
const MAX_PATH_CHARS = 500;

export function checkSize(bytes: number, count: number): void {
  if (bytes > MAX.exchangeBytes)
    fail('too_large', `The files have more than ${MAX.exchangeBytes / 1024 / 1024} MiB together.`);
  if (count > MAX.exchangeFiles)
    fail('too_large', `There are more than ${MAX.exchangeFiles} files and folders.`, {
      hint: "Choose the team's own folder.",
    });
}

interface WalkOptions {
  enters?: (path: string) => boolean;
  /** In a folder from elsewhere, a link could lead to any of the user's files. */
  followLinks?: boolean;
}

/** Lists at once, and reads only what is asked for. A folder that cannot be listed counts as empty. */
export async function folderTree(root: string, { enters, followLinks }: WalkOptions = {}): Promise<Tree> {
  const paths: string[] = [];
  const links: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    checkSize(0, paths.length + folders.length);
    for (const entry of await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])) {
      const path = folder + entry.name;
      const linked = entry.isSymbolicLink();
      const kind = linked && followLinks ? await stat(join(root, path)).catch(() => entry) : entry;
      if (kind.isSymbolicLink()) links.push(path);
      else if (kind.isFile()) paths.push(path);
      else if (kind.isDirectory() && !NOT_ENTERED.test(entry.name) && path.split('/').length < MAX_DEPTH) {
        if (enters?.(path) ?? true) folders.push(`${path}/`);
      }
    }
  }
  return {
    name: basename(root),
    paths: paths.sort(),
    links,
    sizeOf: (path) => statSync(join(root, path)).size,
    read: (path) => readFileSync(join(root, path)),
  };
}

export function memoryTree(name: string, given: Iterable<[string, Buffer]>): Tree {
  const files: Files = new Map();
  for (const [written, bytes] of given) {
    if (written.length > MAX_PATH_CHARS)
      fail('too_large', `A path in ${name} has more than ${MAX_PATH_CHARS} characters.`);
    const parts = written.split(/[\\/]/).filter((part) => part !== '.');
    if (parts.some((part) => part === '' || part === '..' || /[:\p{Cc}]/u.test(part)))
      fail('bad_input', `"${written}" is not a path inside ${name}.`);
    if (!parts.slice(0, -1).some((part) => NOT_ENTERED.test(part))) files.set(parts.join('/'), bytes);
  }
  const read = (path: string): Buffer => files.get(path) ?? fail('not_found', `There is no file ${path}.`);
  return { name, paths: [...files.keys()].sort(), links: [], sizeOf: (path) => read(path).length, read };
}

/** The files below `folder`, whose name ends in `/`, as a tree of their own. */
export function subtree(tree: Tree, folder: string): Tree {
  const below = (paths: string[]): string[] =>
    paths.filter((path) => path.startsWith(folder)).map((path) => path.slice(folder.length));
  return {
    name: basename(folder),
    paths: below(tree.paths),
    links: below(tree.links),
    sizeOf: (path) => tree.sizeOf(folder + path),
    read: (path) => tree.read(folder + path),
  };
}

/** Refuses before it reads, if they are too many or too large. */
export function readFiles(tree: Tree, paths: string[]): Files {
  checkSize(
    paths.reduce((sum, path) => sum + tree.sizeOf(path), 0),
    paths.length,
  );
  return new Map(paths.map((path) => [path, tree.read(path)]));
}

/** The folder of a path, with a final `/`, or nothing at the top. */
export const folderOf = (path: string): string => path.replace(/[^/]+\/?$/, '');

export function textOf(tree: Tree, path: string): string {
  if (tree.sizeOf(path) > MAX.teamFileBytes) refuse(path, 1, TOO_LARGE);
  const bytes = tree.read(path);
  if (!isUtf8(bytes)) refuse(path, 1, 'The file is not UTF-8 text. Save it again as UTF-8.');
  return new TextDecoder().decode(bytes);
}
