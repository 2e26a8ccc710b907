// One task's copy of a workspace, with the versions that the two last had in common.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { rm, rmdir } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { writeWhole } from '../../../disk/write-whole';
import { inWritingOrder, isSameVersion } from '../../../domain/files/versions';
import { groupBy } from '../../../domain/groups';
import type { FileVersion } from '../../../protocol/views/changes';
import { inCopy, isWithin, realPath } from '../../../workspace/paths';
import { latestEntries } from '../../../workspace/versions/history';
import { taskCopiesFolder } from '../../../workspace/versions/layout';
import { Recorder } from '../../../workspace/versions/recorder';
import { putVersion } from '../../../workspace/versions/restore';
import { namesIn, scan, scanPath, versionOf } from '../../../workspace/versions/scan';
import { type StepRow, changesOf, stepsOf } from '../../../workspace/versions/steps';
import type { VersionStore } from '../../../workspace/versions/store';
import { planCopy, writeCopy } from '../changes/copy';
import { netChanges } from '../changes/net';
import { removeFolder } from '../changes/sweep';

export type Files = Map<string, FileVersion>;

export interface CopyOrder {
  run_id: string;
  /** Names the task among the run's. */
  name: string;
  workspace: string;
  /** The task's steps that have ended, by the runs that may have made them: this one, and those that it was forked from. */
  steps: { run_id: string; keys: string[] }[];
}

interface Stored {
  workspace: string;
  base: [string, FileVersion][];
  /** Files with a conflict in which neither side had a line like the marker between the sides. */
  marked: string[];
  /** By folder that is never merged, what shows that something was installed or committed there. */
  stamps: Record<string, string>;
}

const RECORD = 'copy.json';

function stampOf(folder: string): string {
  const sizeOf = (path: string): number | undefined =>
    statSync(folder, { throwIfNoEntry: false })?.isDirectory()
      ? statSync(join(folder, path), { throwIfNoEntry: false })?.size
      : undefined;
  if (basename(folder) === '.git') return String(sizeOf('logs/HEAD'));
  return [sizeOf('.package-lock.json'), ...namesIn(folder).filter((name) => !name.startsWith('.'))].join();
}

export class TaskCopy {
  readonly workspace: string;
  readonly root: string;
  readonly base: Files;
  readonly marked: Set<string>;

  private constructor(
    readonly store: VersionStore,
    readonly runId: string,
    private readonly folder: string,
    private readonly stored: Stored,
  ) {
    this.workspace = stored.workspace;
    // The name stays, as tools take a project's name from it.
    this.root = join(folder, 'files', basename(stored.workspace) || 'files');
    this.base = new Map(stored.base);
    this.marked = new Set(stored.marked);
  }

  /** Undefined unless it was made to its end. */
  static async open(store: VersionStore, runId: string, name: string): Promise<TaskCopy | undefined> {
    const folder = join(await realPath(taskCopiesFolder(store.dataFolder)), runId, name);
    if (!existsSync(join(folder, RECORD))) return undefined;
    const copy = new TaskCopy(store, runId, folder, JSON.parse(readFileSync(join(folder, RECORD), 'utf8')));
    // An agent makes a folder that is gone again, empty. That must not pass for the deletion of every file.
    const isGone = copy.base.size > 1 ? namesIn(copy.root).length === 0 : !existsSync(copy.root);
    return isGone ? undefined : copy;
  }

  /** Gives the bytes that it held. The record goes first, so that half a copy is never taken for a whole one. */
  static async remove(dataFolder: string, runId: string, name: string): Promise<number> {
    const folder = join(taskCopiesFolder(dataFolder), runId, name);
    await rm(join(folder, RECORD), { force: true });
    const bytes = await removeFolder(folder, dataFolder);
    await rmdir(dirname(folder)).catch(() => {});
    return bytes;
  }

  /** Folders such as `node_modules` are copied too, so that tests run. Fails with `too_large`. */
  static async make(store: VersionStore, order: CopyOrder): Promise<TaskCopy> {
    const { run_id, name } = order;
    const copies = await realPath(taskCopiesFolder(store.dataFolder));
    const [folder, workspace] = [join(copies, run_id, name), await realPath(order.workspace)];
    await TaskCopy.remove(store.dataFolder, run_id, name);
    const copy = new TaskCopy(store, run_id, folder, { workspace, base: [], marked: [], stamps: {} });
    const found = await copy.look(workspace);
    const plan = await planCopy(store, { folder: workspace, real: workspace }, undefined, true);
    const files = plan.files.map((file) => ({ ...(found.get(file.path) ?? file), path: file.path }));
    await writeCopy(store, { ...plan, files }, copy.root);
    // What could not be copied must not look as if the task had deleted it.
    for (const [path, version] of found) if (scanPath(copy.root, path)) copy.base.set(path, version);
    const earlier = new Map<string, StepRow[]>();
    for (const { run_id: source, keys } of order.steps) {
      const steps = stepsOf(store, source).filter((step) =>
        isWithin(step.folder, join(copies, source, name)),
      );
      const byKey = groupBy(steps, ({ key }) => key);
      for (const key of keys) if (!earlier.get(key)?.length) earlier.set(key, byKey.get(key) ?? []);
    }
    await copy.repeat([...earlier.values()].flat());
    copy.stored.stamps = await copy.stamps();
    await copy.save();
    return copy;
  }

  /** The workspace or the copy as it is now, with its files' bytes in the store. */
  look(root: string): Promise<Files> {
    return Recorder.exclusively(this.store, root, this.runId, async (recorder) => {
      await recorder.look();
      const entries = [...latestEntries(this.store, root).values()].filter(({ kind }) => kind !== 'skipped');
      return new Map(entries.map((entry) => [entry.path, versionOf(entry)!]));
    });
  }

  /** As `isSameVersion`, but for what copying changes: a folder's mode, a time's last digits, and a link's spelling. */
  isSame(path: string, a: FileVersion | null | undefined, b: FileVersion | null | undefined): boolean {
    if (!a || !b || a.kind !== b.kind) return isSameVersion(a, b);
    const aim = ({ target = '' }: FileVersion): string =>
      resolve(this.workspace, dirname(path), inCopy(target, this.root, this.workspace));
    if (a.kind === 'link') return aim(a) === aim(b);
    return (
      a.kind === 'folder' || isSameVersion(a, Math.abs(a.mtime - b.mtime) < 2 ? { ...b, mtime: a.mtime } : b)
    );
  }

  /** The paths at which `files` differ from what the two had in common. */
  changedIn(files: Files): string[] {
    const paths = new Set([...this.base.keys(), ...files.keys()]);
    return [...paths].filter((path) => !this.isSame(path, this.base.get(path), files.get(path))).sort();
  }

  /** The same, for the copy, and without folders. */
  async unmerged(): Promise<string[]> {
    const own = await this.look(this.root);
    return this.changedIn(own).filter((path) => (own.get(path) ?? this.base.get(path))?.kind !== 'folder');
  }

  /** The folders that are never merged, and in which the task has installed or committed something. */
  async changedFolders(): Promise<string[]> {
    return Object.entries(await this.stamps()).flatMap(([path, stamp]) =>
      stamp === this.stored.stamps[path] ? [] : path,
    );
  }

  save(): Promise<void> {
    const stored: Stored = { ...this.stored, base: [...this.base], marked: [...this.marked] };
    return writeWhole(join(this.folder, RECORD), JSON.stringify(stored));
  }

  private async stamps(): Promise<Stored['stamps']> {
    const entries = await scan({ root: this.root, dataFolder: this.store.dataFolder });
    const skipped = entries.filter(({ kind, path }) => kind === 'skipped' && !path.endsWith('__pycache__'));
    return Object.fromEntries(skipped.map(({ path }) => [path, stampOf(join(this.root, path))]));
  }

  /** Makes again what these steps changed in an earlier copy of the task, as a fork needs it. */
  private async repeat(steps: StepRow[]): Promise<void> {
    const rows = changesOf(this.store, steps).map((row) => ({
      ...row,
      step: { ...row.step, folder: this.root },
    }));
    const changes = netChanges(rows).filter(
      ({ before, after }) => before?.kind !== 'skipped' && after?.kind !== 'skipped',
    );
    for (const { path, before, after } of inWritingOrder(changes, (change) => change.after)) {
      const found = versionOf(scanPath(this.root, path));
      if (found?.kind === 'folder' && namesIn(join(this.root, path)).length > 0) continue;
      await putVersion(this.store, this.root, path, found, after);
      if (before) this.base.set(path, before);
      else this.base.delete(path);
    }
  }
}
