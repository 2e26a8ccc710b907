// What a sandboxed command may not see, and the files with commands in them that it may not change or plant.
import { lstat, readdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import pLimit from 'p-limit';
import type { Bounds } from '../../workspace/bounds';
import { entriesOf, gitPathsIn, hasCommandName, targetsOf } from '../../workspace/guards/command-files';
import { isPlainConfig } from '../../workspace/guards/git-folders';
import { hasSecretName, mayHaveSecretContent } from '../../workspace/guards/secret-files';
import { Withholding, isWithheld } from '../../workspace/guards/withheld';
import { foldersAbove, isWithin, realPath, ruleName, shownPath } from '../../workspace/paths';
import { type Entry, MAX_ENTRIES } from '../../workspace/versions/scan';

const MAX_KEY_BYTES = 20_000;
const OPEN_AT_ONCE = 16;
const MOST_FOLDERS_BESIDE = 500;
const MOST_REMEMBERED = 2 * MAX_ENTRIES;

/** A rule of names that keeps its answers for one workspace, as each command asks it about every file. */
function remembering(rule: (path: string, top: string) => boolean): (path: string, top: string) => boolean {
  let known = { top: '', answers: new Map<string, boolean>() };
  return (path, top) => {
    if (known.top !== top || known.answers.size > MOST_REMEMBERED) known = { top, answers: new Map() };
    let answer = known.answers.get(path);
    if (answer === undefined) known.answers.set(path, (answer = rule(path, top)));
    return answer;
  };
}

const isSecretName = remembering((path, top) => hasSecretName(`${top}/${path}`));
const isCommandName = remembering((path, top) => hasCommandName(`${top}/${path}`));
const isWorthOpening = remembering(mayHaveSecretContent);

/** The real paths of the files to hide: those of the workspace, and the secret ones in the folders above it. */
export async function withheldFiles(
  bounds: Bounds,
  entries: Entry[],
  approved: string[] = [],
): Promise<string[]> {
  const { root } = bounds;
  const top = basename(root);
  const withholding = new Withholding(bounds, approved);
  const limit = pLimit(OPEN_AT_ONCE);
  const isNamed = ({ path, kind }: Entry): boolean => kind !== 'folder' && isSecretName(path, top);
  const named = entries.filter(isNamed);
  const inodes = new Set(named.map(({ inode }) => inode).filter(Boolean));
  const others = entries.filter(
    ({ path, kind, size, inode }) =>
      kind === 'file' &&
      (inodes.has(inode) || (size > 0 && size <= MAX_KEY_BYTES && isWorthOpening(path, top))),
  );
  const above = await Promise.all(
    foldersAbove(bounds.copiedFrom ?? root).map(async (folder) =>
      (await readdir(folder).catch(() => [])).filter(hasSecretName).map((name) => join(folder, name)),
    ),
  );
  for (const { path } of named) await withholding.note(join(root, path));
  const candidates = new Set([...[...named, ...others].map(({ path }) => join(root, path)), ...above.flat()]);
  const found = await limit.map(candidates, async (path) => {
    const real = await realPath(path).catch(() => path);
    return (await isWithheld(withholding, { named: path, real, path: shownPath(real, root) })) ? [real] : [];
  });
  return [...new Set(found.flat())];
}

/** The secret files at the top of the folders beside the workspace, which are most often the user's other projects. */
export async function secretsBeside({ root, copiedFrom }: Bounds): Promise<string[]> {
  const own = copiedFrom ?? root;
  const folders = (await entriesOf(dirname(own)))
    .filter((entry) => entry.isDirectory() && entry.name !== basename(own))
    .slice(0, MOST_FOLDERS_BESIDE);
  const found = await pLimit(OPEN_AT_ONCE).map(folders, async ({ name }) => {
    const folder = join(dirname(own), name);
    const files = (await entriesOf(folder)).filter(
      (entry) => entry.isFile() && hasSecretName(`${name}/${entry.name}`),
    );
    return files.map((file) => join(folder, file.name));
  });
  return found.flat();
}

const isGit = (path: string): boolean => path.length < 9 && ruleName(path) === '.git';

/**
 * Each file or folder that other programs take commands from, with where it leads. Git may still write its history.
 * With `earlier`, only the links and repositories that were there then are followed: a new one may lead to any file.
 */
export async function commandPaths(
  { root }: Bounds,
  entries: Entry[],
  earlier?: Map<string, string>,
): Promise<Map<string, string>> {
  const paths: string[] = [];
  const repositories = new Set([root, ...foldersAbove(root)]);
  const top = basename(root);
  const matched = new Set<string>();
  for (const { path } of entries) {
    const at = path.lastIndexOf('/');
    const name = path.slice(at + 1);
    if (isGit(name) || (name.length === 4 && name.toUpperCase() === 'HEAD'))
      repositories.add(dirname(join(root, path)));
    if (!isCommandName(path, top)) continue;
    matched.add(path);
    if (matched.has(path.slice(0, Math.max(at, 0)))) continue;
    if (!isGit(name) || !(await lstat(join(root, path)).catch(() => undefined))?.isDirectory())
      paths.push(join(root, path));
  }
  for (const folder of repositories) {
    const found = await gitPathsIn(folder, await readdir(folder).catch(() => []));
    for (const { gitFolder, parts, fromSettings } of found) {
      const isKnown = !earlier || !isWithin(gitFolder, root) || earlier.has(join(gitFolder, 'config'));
      paths.push(...parts, ...(isKnown ? fromSettings : []));
    }
  }
  const guarded = new Map<string, string>();
  for (const path of paths) {
    if (!(await lstat(path).catch(() => undefined))) continue;
    const [real = path, ...linked] = await targetsOf(path);
    if (isWithin(path, root) || isWithin(real, root)) guarded.set(path, real);
    if (earlier && earlier.get(path) !== real) continue;
    for (const target of [real, ...linked])
      if (isWithin(target, root) && (await stat(target).catch(() => undefined))) guarded.set(target, target);
  }
  return guarded;
}

/** Whether it is a part of a repository as `git init` and `git clone` make it, which runs nothing. */
export async function isFreshFromGit(path: string): Promise<boolean> {
  const stats = await lstat(path).catch(() => undefined);
  const inGitFolder = await lstat(join(dirname(path), 'HEAD')).catch(() => undefined);
  if (!stats || !inGitFolder) return false;
  if (basename(path) === 'config') return stats.isFile() && stats.nlink === 1 && isPlainConfig(path);
  if (basename(path) !== 'hooks' || !stats.isDirectory()) return false;
  return (await readdir(path).catch(() => ['?'])).every((name) => name.endsWith('.sample'));
}
