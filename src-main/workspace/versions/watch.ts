// Finds what a step changes that may change any file, by a scan on each side of it.
import { utimes } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLock } from '../../disk/file-lock';
import { changedByLaterSteps } from './background';
import { addBaseline } from './capture';
import { PULSE_MS, TURN_MS, lockOfStep } from './credit';
import { savedByOthers } from './other-writers';
import { Recorder } from './recorder';
import type { Entry, Place } from './scan';
import { type Author, type ChangeRow, type StepRow, type Watched, addStep, changesOf } from './steps';
import { VersionStore } from './store';
import { WriteTimes } from './write-times';

const TURN_POLL_MS = 50;
const SAMPLE_MS = 25;
/** A shorter wait is not worth two scans. */
const SHORT_WAIT_MS = 300;

export class ChangeWatch {
  /** The workspace as the step found it. Its files are safe in the store. */
  before: Entry[] = [];
  private id = 0;
  private looked = false;
  private waits = 0;
  private release?: () => void;
  private times?: WriteTimes;

  private constructor(
    private readonly store: VersionStore,
    private readonly root: string,
    private readonly author: Author,
    private readonly watched: Watched,
  ) {}

  /** Credits `work` with what differs after it. If it has looked, its last look is the second scan. */
  static over<T>(
    { root, dataFolder }: Place,
    author: Author,
    watched: Watched,
    signal: AbortSignal,
    work: (watch: ChangeWatch) => Promise<T>,
  ): Promise<T> {
    return VersionStore.use(dataFolder, async (store) => {
      const watch = new ChangeWatch(store, root, author, watched);
      await watch.open(signal);
      const lock = lockOfStep(dataFolder, watch.id);
      watch.times = WriteTimes.of(root);
      const sampling = watch.times && setInterval(() => watch.times?.sample(), SAMPLE_MS);
      const pulse = setInterval(() => void utimes(lock, new Date(), new Date()).catch(() => {}), PULSE_MS);
      try {
        return await work(watch);
      } finally {
        await watch.close();
        clearInterval(sampling);
        clearInterval(pulse);
      }
    });
  }

  /** Scans again. `changed` are the files that the step has made or changed so far. */
  async look(): Promise<{ entries: Entry[]; changed: string[] }> {
    const now = Date.now();
    const [entries, own] = await this.record(
      async (recorder) => [await recorder.look(), this.ownChanges(recorder, now)] as const,
    );
    this.looked = true;
    return { entries, changed: own.flatMap(({ path, after }) => (after?.kind === 'file' ? [path] : [])) };
  }

  /** The paths that only later steps have changed. */
  changedByOthers(): Set<string> {
    return changedByLaterSteps(this.store, this.root, this.id);
  }

  /** What changes while the step waits for a person, a model or a teammate is not its own. */
  async excluding<T>(wait: Promise<T>): Promise<T> {
    let paused: Promise<void> | undefined;
    const timer = setTimeout(() => (paused = this.countWait(1)), SHORT_WAIT_MS);
    try {
      return await wait;
    } finally {
      clearTimeout(timer);
      await paused?.then(() => this.countWait(-1));
    }
  }

  /**
   * Gives the changes that may be this step's. Another goes to a running step of another agent, whose processes are
   * not counted here, or else is put in doubt.
   */
  private ownChanges({ running }: Recorder, endedAt: number): ChangeRow[] {
    const { store, author } = this;
    const changes = changesOf(store, store.all<StepRow>('SELECT * FROM steps WHERE id = ?', this.id));
    const { certain, possible } = savedByOthers(store, changes, endedAt, this.times);
    for (const { id, after } of certain) {
      const writer = running.findLast(
        ({ agent_id, open, at }) =>
          agent_id !== author.agent_id && open !== 'waiting' && at <= (after?.mtime ?? 0),
      );
      if (writer) store.run('UPDATE changes SET step = ? WHERE id = ?', writer.id, id);
      else store.run(`UPDATE changes SET doubt = 'other' WHERE id = ?`, id);
    }
    // That is a guess: enough to spare a file an undo, but not a standing approval its end.
    for (const { id } of possible) store.run(`UPDATE changes SET doubt = 'by_hand' WHERE id = ?`, id);
    const others = new Set(certain);
    return changes.filter((change) => change.doubt !== 'other' && !others.has(change));
  }

  /** If a scan fails here, the step's last one still finds its changes. */
  private async countWait(change: number): Promise<void> {
    const wasWaiting = this.waits > 0;
    this.waits += change;
    const open = this.waits > 0 ? 'waiting' : this.watched;
    if (wasWaiting === this.waits > 0 || !this.release) return;
    await this.record(async (recorder) => {
      await recorder.look();
      this.store.run('UPDATE steps SET open = ? WHERE id = ? AND open IS NOT NULL', open, this.id);
    }).catch(() => {});
  }

  /** A command first waits a while for those of other steps, since a scan cannot tell two writers apart. */
  private async open(signal: AbortSignal): Promise<void> {
    const { store, root, author, watched } = this;
    const deadline = performance.now() + (watched === 'command' ? TURN_MS : 0);
    const isRival = ({ open, run_id, key }: StepRow): boolean =>
      open === 'command' && (run_id !== author.run_id || key !== author.key);
    const begin = async (recorder: Recorder): Promise<boolean> => {
      if (performance.now() < deadline && recorder.running.some(isRival)) return false;
      this.before = await recorder.look();
      const add = (): number => {
        addBaseline(store, root, author.run_id);
        return addStep(store, root, 'step', author, watched);
      };
      this.id = store.transaction(add, { synced: true });
      this.release = await tryLock(lockOfStep(store.dataFolder, this.id));
      return true;
    };
    while (!(await this.record(begin))) await sleep(TURN_POLL_MS, undefined, { signal });
  }

  /** If this fails, the step is left as if it had been killed, and the next `Recorder` finishes it. */
  private close(): Promise<void> {
    const now = Date.now();
    return this.record(async (recorder) => {
      if (!this.looked) {
        await recorder.look();
        this.ownChanges(recorder, now);
      }
      this.unlock();
      recorder.close(this.id);
    }).catch(() => this.unlock());
  }

  private unlock(): void {
    this.release?.();
    this.release = undefined;
  }

  private record<T>(work: (recorder: Recorder) => Promise<T>): Promise<T> {
    return Recorder.exclusively(this.store, this.root, this.author.run_id, work);
  }
}
