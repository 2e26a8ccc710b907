import { lstat, mkdir, readdir, rename } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { fail } from '../../protocol/problem';
import type { SkillSetup } from '../../protocol/skill';
import { isWithin, realPath, shownPath } from '../../workspace/paths';
import { type Bounds, isHidden, isTeamFile } from '../../workspace/bounds';

const MAX_ENTRIES = 200_000;
const NOT_ENTERED = new Set(['node_modules', '.git', '.venv', 'venv', '__pycache__']);

/** The workspace at one moment, to compare with after a command. */
interface Survey {
  /** Each file, with a text that changes when the file does. */
  files: Map<string, string>;
  /** Each team file and read-only path that exists, with where it leads. */
  guarded: Map<string, string>;
}

export async function survey(bounds: Bounds, setup: SkillSetup): Promise<Survey> {
  const files = new Map<string, string>();
  const candidates = [...setup.read_only, ...setup.folders].map((path) => resolve(path));
  let count = 0;
  const folders = [bounds.root];
  for (const folder of folders) {
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    count += entries.length;
    if (count > MAX_ENTRIES) {
      fail(
        'too_large',
        `Commands need a workspace of at most ${MAX_ENTRIES} files. Choose a smaller folder.`,
      );
    }
    await Promise.all(
      entries.map(async (entry) => {
        const path = join(folder, entry.name);
        if (isHidden(path, bounds)) return;
        if (isTeamFile(path)) candidates.push(path);
        if (entry.isDirectory() && !NOT_ENTERED.has(entry.name)) folders.push(path);
        const stats = entry.isFile() && (await lstat(path).catch(() => undefined));
        if (stats) files.set(path, `${stats.mtimeMs} ${stats.size}`);
      }),
    );
  }
  const guarded = new Map<string, string>();
  for (const path of candidates) {
    const exists = await lstat(path).catch(() => undefined);
    if (exists) guarded.set(path, await realPath(path).catch(() => path));
  }
  return { files, guarded };
}

/** Only what exists can be mounted read-only, and code put in a skill folder could be loaded at once. */
export async function makeSkillFolders({ root }: Bounds, setup: SkillSetup): Promise<void> {
  for (const folder of await Promise.all(setup.folders.map(realPath))) {
    if (isWithin(folder, root)) await mkdir(folder, { recursive: true });
  }
}

/** Renames the team files and read-only paths that a command made, which no mount can prevent. Says which. */
export async function setAsideIntruders(before: Survey, after: Survey, bounds: Bounds): Promise<string[]> {
  const notes: string[] = [];
  for (const [path, target] of after.guarded) {
    if (before.guarded.get(path) === target) continue;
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
