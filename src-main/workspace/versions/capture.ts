// How a step's changes get into the store: by their paths where those are known, and otherwise by a scan on each side.
import { utimes } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { FileVersion } from '../../protocol/changes';
import { toProblem } from '../../protocol/problem';
import { tryLock } from '../lock';
import { shownPath } from '../paths';
import { PULSE_MS, TURN_MS, lockOfStep } from './credit';
import type { Budget } from './observe';
import { type Planned, Recorder } from './recorder';
import { type Entry, type Place, scanPath } from './scan';
import { type Author, type StepRow, type Watched, addStep, changesOf } from './steps';
import { Store } from './store';

/** A baseline only serves forks, which can take unchanged files from the workspace. So it reads little. */
const BASELINE: Budget = { files: 500, bytes: 16 * 2 ** 20 };
const TURN_POLL_MS = 50;

function hasBaseline(store: Store, root: string, runId: string): boolean {
  const sql = `SELECT 1 FROM steps WHERE run_id = ? AND +folder = ? AND kind = 'baseline'`;
  return store.get(sql, runId, root) !== undefined;
}

function addBaseline(store: Store, root: string, run_id: string): void {
  if (!hasBaseline(store, root, run_id))
    addStep(store, root, 'baseline', { run_id, key: '', agent_id: '', title: '' });
}

/** The last baseline that this process had to do without, so that it does not count those files again. */
let tooLarge = '';

/** Notes how the run finds the workspace, unless that is known, or the workspace has more than `most` files. */
export async function keepBaseline(store: Store, root: string, runId: string, most?: number): Promise<void> {
  const attempt = JSON.stringify([root, runId, most]);
  if (attempt === tooLarge || hasBaseline(store, root, runId)) return;
  try {
    await Recorder.visit(store, root, runId, async (recorder) => {
      await recorder.look(BASELINE, most);
      addBaseline(store, root, runId);
    });
  } catch (error) {
    if (toProblem(error).code !== 'too_large') throw error;
    tooLarge = attempt;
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
export function recordChange<T>(
  { root, dataFolder }: Place,
  author: Author,
  files: [real: string, bytes?: Uint8Array][],
  work: () => Promise<T>,
): Promise<T> {
  return Store.use(dataFolder, async (store) => {
    await keepBaseline(store, root, author.run_id);
    return Recorder.visit(store, root, author.run_id, async (recorder) => {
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
}

/** A step that may change any file. */
export interface Watch {
  /** The workspace as the step found it. Its files are safe in the store. */
  before: Entry[];
  /** Scans again. `changed` are the files that the step has made or changed so far. */
  look(): Promise<{ entries: Entry[]; changed: string[] }>;
}

/**
 * Runs `work` between two scans, and credits it with what differs. If `work` has looked, its last look is the second
 * scan. A command first waits a while for those of other steps, since a scan cannot tell two writers apart.
 */
export function watchChanges<T>(
  { root, dataFolder }: Place,
  author: Author,
  watched: Watched,
  signal: AbortSignal,
  work: (watch: Watch) => Promise<T>,
): Promise<T> {
  return Store.use(dataFolder, async (store) => {
    const visit = <R>(job: (recorder: Recorder) => Promise<R>): Promise<R> =>
      Recorder.visit(store, root, author.run_id, job);
    const deadline = performance.now() + TURN_MS;
    const isRival = ({ open, run_id, key }: StepRow): boolean =>
      open === 'command' && (run_id !== author.run_id || key !== author.key);
    const begin = async (recorder: Recorder) => {
      if (watched === 'command' && performance.now() < deadline && recorder.running.some(isRival))
        return undefined;
      const before = await recorder.look();
      const open = (): number => (
        addBaseline(store, root, author.run_id),
        addStep(store, root, 'step', author, watched)
      );
      const id = store.transaction(open, { synced: true });
      return { before, id, release: await tryLock(lockOfStep(dataFolder, id)) };
    };
    let begun;
    while (!(begun = await visit(begin))) await sleep(TURN_POLL_MS, undefined, { signal });
    const { before, id } = begun;
    let { release } = begun;
    const unlock = (): void => {
      release?.();
      release = undefined;
    };
    const pulse = setInterval(
      () => void utimes(lockOfStep(dataFolder, id), new Date(), new Date()).catch(() => {}),
      PULSE_MS,
    );

    let looked = false;
    const look: Watch['look'] = async () => {
      const entries = await visit((recorder) => recorder.look());
      looked = true;
      const own = changesOf(store, store.all<StepRow>('SELECT * FROM steps WHERE id = ?', id));
      return { entries, changed: own.flatMap(({ path, after }) => (after?.kind === 'file' ? [path] : [])) };
    };
    try {
      return await work({ before, look });
    } finally {
      // If this fails, the step is left as if it had been killed, and the next visit finishes it.
      await visit(async (recorder) => {
        if (!looked) await recorder.look();
        unlock();
        recorder.close(id);
      }).catch(unlock);
      clearInterval(pulse);
    }
  });
}
