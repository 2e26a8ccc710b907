// Finds the file that a name means. Models cannot see, and seldom type, what sets look-alike names apart.
import { lstat, readdir } from 'node:fs/promises';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { fail } from '../domain/problem';
import { attachmentFolderOf, attachmentMeantBy, pathAsShown } from './attached';
import { type Access, type Bounds, resolveWithin } from './bounds';
import { isWithin, looksOf, shownPath } from './paths';

const MAX_SUGGESTIONS = 3;

const exists = (path: string): Promise<boolean> =>
  lstat(path).then(
    () => true,
    () => false,
  );

/** `path`, with each part that does not exist replaced by the one entry that looks like it. */
async function respell(root: string, path: string, kind: 'file' | 'folder' | 'any'): Promise<string> {
  if (path === root || !isWithin(path, root) || (await exists(path))) return path;
  const folder = await respell(root, dirname(path), 'folder');
  const exact = join(folder, basename(path));
  if (await exists(exact)) return exact;
  const wanted = looksOf(basename(path));
  const alike = (await readdir(folder, { withFileTypes: true }).catch(() => []))
    .filter((entry) => looksOf(entry.name) === wanted)
    .filter((entry) => (kind === 'file' ? !entry.isDirectory() : kind === 'any' || !entry.isFile()))
    .map(({ name }) => join(folder, name));
  if (alike.length > 1) {
    const names = alike.map((one) => JSON.stringify(shownPath(one, root))).join(' and ');
    fail(
      'not_found',
      `There is no ${shownPath(exact, root)}, but there are ${names}. Give one of those exactly.`,
    );
  }
  return alike[0] ?? exact;
}

/** A file in the workspace, which need not exist. */
export interface Place {
  /** The absolute path as it was named, through any links. */
  named: string;
  real: string;
  /** `real` as skills and models see it. */
  path: string;
}

export async function locate(bounds: Bounds, written: string, access: Access): Promise<Place> {
  const attached = access === 'read' && attachmentMeantBy(bounds, written);
  const path = attached && !(await exists(resolve(bounds.root, written))) ? attached : written;
  const given = resolve(bounds.root, path);
  const direct = await resolveWithin(bounds, path, access);
  const root = attachmentFolderOf(bounds, direct) ?? bounds.root;
  const named = await respell(
    root,
    isWithin(given, root) ? given : direct,
    access === 'write' ? 'file' : 'any',
  );
  const real = named === given ? direct : await resolveWithin(bounds, named, access);
  return { named, real, path: pathAsShown(bounds, real) || '.' };
}

/** Names the files beside it that differ by their ending, their accents or a slip. */
export async function noSuchFile(bounds: Bounds, { real, path }: Place): Promise<never> {
  const bare = (name: string): string => looksOf(name).normalize('NFD').replace(/\p{M}/gu, '');
  const wanted = bare(basename(real));
  const near = (await readdir(dirname(real)).catch(() => []))
    .filter(
      (name) =>
        parse(bare(name)).name === parse(wanted).name ||
        distance(bare(name), wanted) <= Math.min(2, wanted.length / 6),
    )
    .slice(0, MAX_SUGGESTIONS)
    .map((name) => pathAsShown(bounds, join(dirname(real), name)));
  const advice =
    near.length > 0
      ? `Did you mean ${near.join(' or ')}?`
      : 'Paths are relative to the workspace; list_files shows them.';
  // A suggestion is something read from the workspace, which `not_found` never holds.
  return fail(near.length > 0 ? 'skill_failed' : 'not_found', `There is no file ${path}. ${advice}`);
}
