// Finds and parses a project's Python files.
import { posix } from 'node:path';
import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/python';
import { refuse } from '../../source';
import { type Tree, folderOf, textOf } from '../../tree';
import type { Source } from './values';

const MAX_FILE_KIB = 256;

export interface Parsed {
  source: Source;
  script: SyntaxNode;
  /** Where the first fault of syntax is. */
  faultAt?: number;
}

export function parseModule(tree: Tree, path: string): Parsed {
  if (tree.sizeOf(path) > MAX_FILE_KIB * 1024)
    refuse(path, 1, `A Python file may have at most ${MAX_FILE_KIB} KiB.`);
  const text = textOf(tree, path).replace(/\r\n?/g, '\n');
  const parsed = parser.parse(text);
  const cursor = parsed.cursor();
  while (!cursor.type.isError && cursor.next());
  return {
    source: { path, text },
    script: parsed.topNode,
    faultAt: cursor.type.isError ? cursor.from : undefined,
  };
}

/** The file of a module that `importer` names. One that is not relative is looked for from each folder above. */
export function findModule(
  paths: Set<string>,
  importer: string,
  dotted: string,
  root: string,
): string | undefined {
  const dots = /^\.*/.exec(dotted)![0].length;
  const names = dotted.slice(dots).split('.');
  const folders = [posix.join(folderOf(importer), ...Array<string>(Math.max(dots - 1, 0)).fill('..'))];
  while (dots === 0 && folders.at(-1) !== '.') folders.push(posix.dirname(folders.at(-1)!));
  const stems = folders.map((folder) => posix.join(folder, ...names));
  // The chosen folder may be the package itself.
  if (dots === 0)
    stems.push(posix.join('src', ...names), ...(names[0] === root ? [posix.join(...names.slice(1))] : []));
  return stems
    .flatMap((stem) => [`${stem}.py`, posix.join(stem, '__init__.py')])
    .find((path) => paths.has(path));
}
