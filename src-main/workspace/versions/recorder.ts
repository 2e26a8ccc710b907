// Exclusive access to a workspace's record. It begins by finishing what a killed process left open.
import { rmSync } from 'node:fs';
import { isSameVersion } from '../../domain/files/versions';
import { toProblem } from '../../domain/problem';
import type { FileVersion } from '../../protocol/views/changes';
import { keepContent } from './contents';
import { type OpenStep, creditTo, lockOfStep, watchersOf } from './credit';
import { type Budget, EVERYTHING, observeAll, observePaths } from './observe';
import type { Spared } from './prune';
import { type Entry, scan, versionOf } from './scan';
import { type ChangeRow, type StepRow, addChange, changesOf, extendStep } from './steps';
import type { VersionStore } from './store';

/** What a change is about to put at a path. Undefined where that is not known. */
export type Planned = Map<string, FileVersion | null | undefined>;

export class Recorder {
  private watchers: OpenStep[] = [];
  private readonly spared: Spared;

  private constructor(
    private readonly store: VersionStore,
    private readonly root: string,
    runId: string,
  ) {
    this.spared = { root, runId, hashes: new Set() };
  }

  /** `runId` is the run whose versions must stay if room has to be made. */
  static exclusively<T>(
    store: VersionStore,
    root: string,
    runId: string,
    work: (recorder: Recorder) => Promise<T>,
  ): Promise<T> {
    return store.exclusively(async () => {
      const recorder = new Recorder(store, root, runId);
      await recorder.recover();
      return work(recorder);
    });
  }

  /** The steps that are running in the workspace. */
  get running(): readonly StepRow[] {
    return this.watchers;
  }

  /** Scans the workspace. While a step is open, all that changed is read, whatever the budget. */
  async look(budget: Budget = EVERYTHING, most?: number): Promise<Entry[]> {
    const { store, root, watchers } = this;
    const entries = await scan({ root, dataFolder: store.dataFolder }, most);
    await observeAll(
      store,
      this.spared,
      entries,
      watchers.length > 0 ? EVERYTHING : budget,
      creditTo(store, root, watchers),
    );
    return entries;
  }

  lookAt(paths: string[]): Promise<Map<string, Entry>> {
    return observePaths(this.store, this.spared, paths, creditTo(this.store, this.root, this.watchers));
  }

  keep(bytes: Uint8Array): string | undefined {
    return this.store.transaction(() => keepContent(this.store, bytes, this.spared));
  }

  /** Makes a change whose paths are known. `found` is what `lookAt` gave for them. Both versions are stored first. */
  async change<T>(
    step: number,
    found: Map<string, Entry>,
    planned: Planned,
    work: () => Promise<T>,
    synced = true,
  ): Promise<T> {
    const intend = (): void => {
      for (const [path, after = null] of planned)
        addChange(this.store, step, { path, before: versionOf(found.get(path)), after }, { pending: true });
    };
    this.store.transaction(intend, { synced });
    try {
      return await work();
    } finally {
      await this.settlePending(false);
    }
  }

  close(step: number): void {
    this.store.transaction(() => {
      extendStep(this.store, this.root, step);
      this.store.run('UPDATE steps SET open = NULL WHERE id = ?', step);
    });
    this.watchers = this.watchers.filter(({ id }) => id !== step);
    rmSync(lockOfStep(this.store.dataFolder, step), { force: true });
  }

  private async recover(): Promise<void> {
    await this.settlePending(true);
    this.watchers = await watchersOf(this.store, this.root);
    const killed = this.watchers.filter(({ diedAt }) => diedAt !== undefined);
    if (killed.length === 0) return;
    await this.look().catch((error: unknown) => {
      if (toProblem(error).code !== 'too_large') throw error;
    });
    for (const { id } of killed) this.close(id);
  }

  /** Keeps each pending change that came about. After a kill, a file may have been edited since, so the plan counts. */
  private async settlePending(afterKill: boolean): Promise<void> {
    const { store, root } = this;
    const sql = 'SELECT * FROM steps WHERE id IN (SELECT step FROM changes WHERE pending) AND +folder = ?';
    const steps = store.all<StepRow>(sql, root);
    const pending = changesOf(store, steps, { pending: true });
    if (pending.length === 0) return;
    const found = await observePaths(
      store,
      this.spared,
      pending.map(({ path }) => path),
      () => {},
    );
    const settle = ({ id, path, before, after: planned }: ChangeRow): void => {
      const now = versionOf(found.get(path));
      const after = afterKill && planned?.hash && planned.hash !== now?.hash ? planned : now;
      if (isSameVersion(before, now)) store.run('DELETE FROM changes WHERE id = ?', id);
      else store.run('UPDATE changes SET pending = 0, after = ? WHERE id = ?', JSON.stringify(after), id);
    };
    store.transaction(() => {
      pending.forEach(settle);
      for (const { id } of steps) extendStep(store, root, id);
    });
  }
}
