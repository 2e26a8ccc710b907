// Records a change whose paths are known beforehand, and how each run found its workspace.
import { toProblem } from '../../domain/problem';
import type { FileVersion } from '../../protocol/views/changes';
import { shownPath } from '../paths';
import type { Budget } from './observe';
import { type Planned, Recorder } from './recorder';
import { type Place, scanPath } from './scan';
import { type Author, addStep } from './steps';
import { VersionStore } from './store';

/** A baseline only serves forks, which can take unchanged files from the workspace. So it reads little. */
const BASELINE: Budget = { files: 500, bytes: 16 * 2 ** 20 };
/** A call waits for the first listing of a workspace only up to this size. A larger one is listed afterwards. */
export const MAX_FIRST_LISTING = 3000;
const MOST_REMEMBERED = 100;
const REMEMBERED_MS = 600_000;

function hasBaseline(store: VersionStore, root: string, runId: string): boolean {
  const sql = `SELECT 1 FROM steps WHERE run_id = ? AND +folder = ? AND kind = 'baseline'`;
  return store.get(sql, runId, root) !== undefined;
}

export function addBaseline(store: VersionStore, root: string, run_id: string): void {
  if (!hasBaseline(store, root, run_id))
    addStep(store, root, 'baseline', { run_id, key: '', agent_id: '', title: '' });
}

/** When this process found a workspace too large for a baseline, so that it does not count those files for each run. */
const tooLarge = new Map<string, number>();

/** Notes how the run finds the workspace, unless that is known. False if the workspace has more than `most` files. */
export async function keepBaseline(
  store: VersionStore,
  root: string,
  runId: string,
  most?: number,
): Promise<boolean> {
  const attempt = JSON.stringify([root, most]);
  if (hasBaseline(store, root, runId)) return true;
  if (Date.now() - (tooLarge.get(attempt) ?? 0) < REMEMBERED_MS) return false;
  try {
    await Recorder.exclusively(store, root, runId, async (recorder) => {
      if (hasBaseline(store, root, runId)) return;
      await recorder.look(BASELINE, most);
      addBaseline(store, root, runId);
    });
    return true;
  } catch (error) {
    if (toProblem(error).code !== 'too_large') throw error;
    if (tooLarge.size === MOST_REMEMBERED) tooLarge.clear();
    tooLarge.set(attempt, Date.now());
    return false;
  }
}

/** The folders above `path`, outermost first. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/**
 * Runs `work`, which changes the files at these real paths and makes their folders. Each comes with the bytes that it
 * will have, where those are known. Call it in the files' turn.
 */
export async function recordChange<T>(
  { root, dataFolder }: Place,
  author: Author,
  files: [real: string, bytes?: Uint8Array][],
  work: () => Promise<T>,
): Promise<T> {
  let isListed = false;
  const result = await VersionStore.use(dataFolder, async (store) => {
    const isKnown = store.get(
      `SELECT 1 FROM steps WHERE folder = ? AND kind = 'baseline' AND NOT pruned LIMIT 1`,
      root,
    );
    isListed = await keepBaseline(store, root, author.run_id, isKnown ? undefined : MAX_FIRST_LISTING);
    return Recorder.exclusively(store, root, author.run_id, async (recorder) => {
      const paths = files.map(([real]) => shownPath(real, root));
      const folders = paths.flatMap(foldersAbove).filter((folder) => !scanPath(root, folder));
      const found = await recorder.lookAt([...new Set([...paths.flatMap(foldersAbove), ...paths])]);
      const planned: Planned = new Map(folders.map((folder) => [folder, undefined]));
      for (const [real, bytes] of files) {
        const path = shownPath(real, root);
        const mode = found.get(path)?.mode ?? 0o644;
        const next: FileVersion | undefined = bytes && {
          kind: 'file',
          mode,
          size: bytes.length,
          mtime: Date.now(),
          hash: recorder.keep(bytes),
        };
        planned.set(path, next);
      }
      return recorder.change(addStep(store, root, 'step', author), found, planned, work);
    });
  });
  // Only a fork would miss it, and says so.
  if (!isListed)
    void VersionStore.use(dataFolder, (store) => keepBaseline(store, root, author.run_id)).catch(() => {});
  return result;
}
