import { lstat, mkdir, rename } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import type { SkillSetup } from '../../protocol/team/skill';
import { type Bounds, isHidden, isTeamFile } from '../../workspace/bounds';
import { isWithin, realPath, shownPath } from '../../workspace/paths';
import type { Entry } from '../../workspace/versions/scan';

/** Each team file and read-only path that exists at one moment, with where it leads. */
type ProtectedPaths = Map<string, string>;

/** `entries` are a scan of the workspace. */
export async function protectedPaths(
  { root, copiedFrom, readOnly }: Bounds,
  setup: SkillSetup,
  entries: Entry[],
): Promise<ProtectedPaths> {
  const candidates = [
    ...[...setup.read_only, ...setup.folders].map((path) => resolve(path)),
    ...(copiedFrom ? readOnly : []),
    ...entries.filter(({ path }) => isTeamFile(path)).map(({ path }) => join(root, path)),
  ];
  const guarded = new Map<string, string>();
  for (const path of candidates) {
    const exists = await lstat(path).catch(() => undefined);
    if (exists) guarded.set(path, await realPath(path).catch(() => path));
  }
  return guarded;
}

/** Only what exists can be mounted read-only, and code put in a skill folder could be loaded at once. */
export async function makeSkillFolders({ root }: Bounds, setup: SkillSetup): Promise<void> {
  for (const folder of await Promise.all(setup.folders.map(realPath))) {
    if (isWithin(folder, root)) await mkdir(folder, { recursive: true });
  }
}

/** Renames the team files and read-only paths that a command made, which no mount can prevent. Says which. */
export async function renameForbidden(
  before: ProtectedPaths,
  after: ProtectedPaths,
  bounds: Bounds,
): Promise<string[]> {
  const notes: string[] = [];
  for (const [path, target] of after) {
    if (before.get(path) === target) continue;
    const entry = join(await realPath(dirname(path)), basename(path));
    if (!isWithin(entry, bounds.root) || isHidden(entry, bounds)) continue;
    const aside = `${entry}.blocked-${Date.now()}`;
    await rename(entry, aside).catch((error: NodeJS.ErrnoException) => {
      // It went with a folder above it, or another call was first.
      if (error.code !== 'ENOENT') throw error;
    });
    notes.push(
      `Agents may not write ${shownPath(entry, bounds.root)}. It was renamed to ${basename(aside)}.`,
    );
  }
  return notes;
}
