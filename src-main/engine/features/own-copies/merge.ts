// Merges a task's copy with its workspace. Others' changes come into the copy first, so a conflict only ever stands there.
import { someOf } from '../../../domain/words/figures';
import { type Landing, type MergeResult, SET_ASIDE } from '../../../protocol/frames/own-copy';
import type { FileVersion, Restoration } from '../../../protocol/views/changes';
import { inCopy } from '../../../workspace/paths';
import { addBaseline } from '../../../workspace/versions/capture';
import type { Author } from '../../../workspace/versions/steps';
import { whyNotRestorable } from '../changes/net';
import type { Planned } from '../changes/plan';
import { restore } from '../changes/restore';
import { Combiner } from './combine';
import type { Files, TaskCopy } from './task-copy';

/** A file that somebody saves in the middle of a merge makes it begin again. */
const MOST_TRIES = 3;
const MOST_LISTED = 200;

/** A link that names a place in one of the two folders is made to name that place in the other. */
export function planned(
  copy: TaskCopy,
  folder: string,
  path: string,
  found?: FileVersion,
  version?: FileVersion,
): Planned {
  const from = folder === copy.root ? copy.workspace : copy.root;
  const wanted = version?.target?.startsWith(from)
    ? { ...version, target: inCopy(version.target, from, folder) }
    : (version ?? null);
  const obstacle = whyNotRestorable(copy.store, path, [wanted]);
  return { folder, path, expected: [found ?? null], wanted, obstacle, reverts: [] };
}

/** It can be repeated after a kill. */
export class Merge {
  private readonly combiner: Combiner;
  private came = 0;

  constructor(
    private readonly copy: TaskCopy,
    private readonly author: Author,
  ) {
    this.combiner = new Combiner(copy);
  }

  async run(landing: Landing): Promise<MergeResult> {
    const { copy } = this;
    const merged = new Set<string>();
    for (let tries = 1; ; tries++) {
      const other = await copy.look(copy.workspace);
      let own = await copy.look(copy.root);
      let conflicts = this.combiner.unresolved(own);
      if (conflicts.length === 0 && (await this.bringIn(own, other))) {
        own = await copy.look(copy.root);
        conflicts = this.combiner.unresolved(own);
      }
      const { came } = this;
      const waits = landing === 'never' || (landing === 'if_nothing_came' && came > 0);
      if (conflicts.length > 0 || waits) return { conflicts: conflicts.slice(0, MOST_LISTED), came };

      // A change of the workspace that could not come in is no longer what is expected there, and so stays.
      const paths = copy.changedIn(own);
      const files = paths.map((path) =>
        planned(copy, copy.workspace, path, copy.base.get(path), own.get(path)),
      );
      await copy.store.exclusively(async () => addBaseline(copy.store, copy.workspace, copy.runId));
      const tried = await this.put(files, true);
      const isRaced = ({ left }: Restoration): boolean =>
        tries < MOST_TRIES && left.some(({ reason }) => reason.endsWith('since.'));
      if (isRaced(tried)) continue;
      const outcome = await this.put(files);
      await this.agree(paths, own, outcome);
      for (const { path } of outcome.done) merged.add(path);
      if (!isRaced(outcome))
        return {
          conflicts: [],
          came,
          merged: [...merged].slice(0, MOST_LISTED),
          left: await this.describeLeft(outcome),
        };
    }
  }

  /** Says whether the workspace had changed. */
  private async bringIn(own: Files, other: Files): Promise<boolean> {
    const { copy, combiner } = this;
    const paths = copy.changedIn(other);
    const files: Planned[] = [];
    for (const path of paths) {
      const found = own.get(path);
      const { version, conflict } = await combiner.combine(path, found, other.get(path));
      const file = planned(copy, copy.root, path, found, version);
      // The task's side is put aside first, so that a kill cannot lose it.
      if (conflict === 'whole' && !file.obstacle)
        await this.put([
          planned(copy, copy.root, path + SET_ASIDE, undefined, await combiner.setAside(found)),
        ]);
      if (!copy.isSame(path, found, version)) files.push(file);
    }
    if (paths.length === 0) return false;
    await copy.save();
    const outcome = await this.put(files);
    this.came += outcome.done.filter((change) => !combiner.isOutput(change.path)).length;
    await this.agree(paths, other, outcome);
    return true;
  }

  /** From now on the two have these files of `side` in common, apart from those that were left. */
  private agree(paths: string[], side: Files, { left }: Restoration): Promise<void> {
    const { base } = this.copy;
    const stayed = new Set(left.map(({ path }) => path));
    for (const path of paths) {
      if (stayed.has(path)) continue;
      const version = side.get(path);
      if (version) base.set(path, version);
      else base.delete(path);
    }
    return this.copy.save();
  }

  private put(files: Planned[], dry_run = false): Promise<Restoration> {
    return restore(
      this.copy.store,
      { run_id: this.copy.runId, action: 'apply', dry_run },
      files,
      this.author,
    );
  }

  private async describeLeft({ left }: Restoration): Promise<string[]> {
    const folders = await this.copy.changedFolders();
    const files = left.filter(({ path }) => !this.combiner.isOutput(path));
    return [
      ...files.slice(0, 3).map(({ path, reason }) => `${path}: ${reason}`),
      ...(files.length > 0 ? [`All that was left is in ${this.copy.root}.`] : []),
      ...(folders.length > 0
        ? [`What it installed or committed in ${someOf(folders)} must be done again in the workspace.`]
        : []),
    ];
  }
}
