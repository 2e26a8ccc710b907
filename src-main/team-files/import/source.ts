// From what the user chose to the files that bear on it.
import { readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import { fail } from '../../domain/problem';
import type { ImportSource } from '../../protocol/team/exchange';
import { unzip } from '../export/archive';
import { placeOfSubteam } from '../export/family';
import { readTeamFile } from '../file';
import { type Tree, checkSize, folderOf, folderTree, memoryTree } from '../tree';

export interface Choice {
  tree: Tree;
  /** The files that were chosen, or that lie in a chosen folder. The tree's others only go with them. */
  chosen: string[];
  /** It is one file, chosen by itself, so its name need not follow any rule. */
  single: boolean;
}

const ZIP = /\.(zip|muster)$/i;
/** The folders beside a chosen file that can hold a part of its team. */
const COMPANION = /^(config$|agents$|[^/]+\.checks$|(skills|teams)(\/|$))/i;
const whole = (tree: Tree, single = false): Choice => ({ tree, chosen: tree.paths, single });

/** The folders below `root` in which these files, if they are teams, have their inner teams. */
async function innerFolders(root: string, places: string[]): Promise<string[]> {
  const members = new Set(places);
  for (const outer of members) {
    checkSize(0, members.size);
    const file = await readTeamFile(join(root, outer)).catch(() => undefined);
    for (const { team } of file?.team.agents ?? [])
      members.add((team && placeOfSubteam(outer, team)) || outer);
  }
  return [...members].slice(places.length).map(folderOf);
}

async function fromDisk(given: string[]): Promise<Choice> {
  const paths = await Promise.all(
    given.map((path) => realpath(path).catch(() => fail('not_found', `There is no file or folder ${path}.`))),
  );
  const first = paths[0]!;
  const entry = await stat(first);
  const single = paths.length === 1 && entry.isFile();
  if (single && ZIP.test(first)) {
    checkSize(entry.size, 1);
    return whole(await unzip(basename(first), await readFile(first)));
  }
  // A crew's files lie in `config` or `agents`, and the rest of it in the folder above.
  const folder = paths.length === 1 && entry.isDirectory() ? first : dirname(first);
  const isPart = /^config$/i.test(basename(folder)) || (single && /^agents$/i.test(basename(folder)));
  const root = isPart ? dirname(folder) : folder;
  const places = paths.map((path) => relative(root, path).replaceAll(sep, '/'));
  const isChosen = (path: string): boolean =>
    places.some((place) => place === '' || path === place || path.startsWith(`${place}/`));
  const inner = await innerFolders(root, places);
  const isCompanion = (path: string, beside: string): boolean =>
    path.startsWith(beside) && COMPANION.test(path.slice(beside.length));
  const tree = await folderTree(root, {
    enters: (path) =>
      isChosen(path) ||
      isCompanion(path, '') ||
      inner.some((beside) => beside.startsWith(`${path}/`) || isCompanion(path, beside)),
  });
  return { tree, chosen: tree.paths.filter(isChosen), single };
}

export async function openSource(source: ImportSource): Promise<Choice> {
  if ('paths' in source) return fromDisk(source.paths);
  const files = source.files.map(({ path, base64 }): [string, Buffer] => [
    path,
    Buffer.from(base64, 'base64'),
  ]);
  const only = files.length === 1 ? files[0] : undefined;
  return only && ZIP.test(only[0])
    ? whole(await unzip(...only))
    : whole(memoryTree('Imported team', files), Boolean(only));
}
