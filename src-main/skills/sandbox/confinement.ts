// What a run's mode takes from a sandboxed command. One that nobody approved can write only what an undo can take back.
import { lstat, mkdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { Confinement } from '../../protocol/events/mode';
import type { Entry } from '../../workspace/versions/scan';
import { LIMITS } from '../../workspace/versions/store';
import type { CommandResult } from '../api';

/** Build tools and test runners fail unless they can write these, in `node_modules`. */
const CACHES = ['.cache', '.tmp', '.vite', '.vite-temp'];
const GIT = /(?:^|[\s;&|(])git\s+(?:(?:-C\s+\S+|--no-pager)\s+)*([^\s;&|)]+)/g;
const GIT_READS =
  /^(--version|blame|cat-file|check-ignore|describe|diff|grep|log|ls-files|ls-tree|merge-base|rev-list|rev-parse|shortlog|show|status)$/;
const REFUSED_WRITE = /read-only file system|EROFS|resource busy|EBUSY|operation not permitted|EPERM/i;
const MOST_REMEMBERED = 1000;

/** The commands that have met their confinement, each with its run. */
const hindered = new Set<string>();

export const usesGit = (command: string): boolean => command.search(GIT) >= 0;

/** Whether a command is better put to the user than confined. This only spares a failure: the sandbox is the guard. */
export function needsMoreThanUndoable(runId: string | undefined, command: string): boolean {
  const changesGit = [...command.matchAll(GIT)].some(([, verb = '']) => !GIT_READS.test(verb));
  return changesGit || hindered.has(`${runId} ${command}`);
}

/** The paths that a confined command cannot write, and those inside them that it can. `entries` are a scan of `root`. */
export async function confinedPaths(
  confined: Confinement | undefined,
  root: string,
  entries: Entry[],
): Promise<{ locked: string[]; caches: string[] }> {
  if (confined !== 'undoable') return { locked: confined ? [root] : [], caches: [] };
  const locked = entries
    .filter(
      ({ kind, size, path }) =>
        (kind === 'skipped' && posix.basename(path) !== '__pycache__') || size > LIMITS.fileBytes,
    )
    .map(({ path }) => join(root, path));
  const wanted = locked
    .filter((path) => path.endsWith('node_modules'))
    .flatMap((folder) => CACHES.map((name) => join(folder, name)));
  const caches = await Promise.all(
    wanted.map(async (path) => {
      await mkdir(path).catch(() => {});
      return (await lstat(path).catch(() => undefined))?.isDirectory() ? [path] : [];
    }),
  );
  return { locked, caches: caches.flat() };
}

/** Tells the agent why a write failed, if its confinement may be the cause. */
export function notesOfConfinement(
  confined: Confinement | undefined,
  runId: string,
  command: string,
  { output }: CommandResult,
): string[] {
  if (!confined || !REFUSED_WRITE.test(output)) return [];
  if (confined === 'read_only')
    return ['[This chat is read only, so commands cannot write in the workspace.]'];
  if (hindered.size === MOST_REMEMBERED) hindered.clear();
  hindered.add(`${runId} ${command}`);
  return [
    '[Without an approval, a command cannot write in .git, node_modules or a Python environment. If it must, run it again, which asks the user.]',
  ];
}
