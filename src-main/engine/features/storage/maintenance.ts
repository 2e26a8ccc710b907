// Long work on the journal. Each job has a thread of its own, so the main thread stays free.
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { ProblemError, problem, toProblem } from '../../../domain/problem';
import { type Store, openStore } from '../../../journal/store';
import type { Result } from '../../../protocol/problem';
import type { RepairReport } from '../../../protocol/views/storage';

interface Results {
  upgrade: void;
  reclaim: void;
  repair: RepairReport;
}

export interface Order {
  job: keyof Results;
  home: string;
  /** Its one element is set to ask a job that can be finished later to stop. */
  stop: Int32Array;
}

/** The upkeep of one data folder's journal. */
export class Upkeep {
  private readonly stop = new Int32Array(new SharedArrayBuffer(4));
  private latest: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly home: string,
    private readonly buildFolder: string,
  ) {}

  /** Jobs take turns. Each resolves once its thread has ended, and so has let go of the journal. */
  perform<Job extends keyof Results>(job: Job): Promise<Results[Job]> {
    const done = this.latest.then(() => this.onThread<Results[Job]>(job));
    this.latest = done.catch(() => undefined);
    return done;
  }

  /** Opens the journal. One in an older format is backed up and upgraded first. */
  async openStore(): Promise<Store> {
    const store = await this.openUpgraded();
    try {
      // These are the first things that a host reads, so damage to them is met here.
      store.journal.lastChange();
      store.journal.runningElsewhere();
      // A deletion was cut short. If finishing it fails too, the next one reports why.
      if (store.journal.hasSpaceToReclaim()) void this.perform('reclaim').catch(() => undefined);
      return store;
    } catch (error) {
      store.close();
      throw error;
    }
  }

  async close(): Promise<void> {
    Atomics.store(this.stop, 0, 1);
    await this.latest;
  }

  private async openUpgraded(): Promise<Store> {
    try {
      return openStore(this.home);
    } catch (error) {
      if (toProblem(error).code !== 'data_too_old') throw error;
    }
    const failure = await this.perform('upgrade').catch((error: unknown) => error);
    try {
      // Even after a failure: a host that started at the same moment may have done it, and kept this one out.
      return openStore(this.home);
    } catch (error) {
      throw failure ?? error;
    }
  }

  private async onThread<T>(job: Order['job']): Promise<T> {
    const workerData: Order = { job, home: this.home, stop: this.stop };
    const worker = new Worker(join(this.buildFolder, 'upkeep-worker.js'), { workerData, execArgv: [] });
    const result = await new Promise<Result<T>>((resolve) => {
      let last: Result<T> = { ok: false, problem: problem('internal', `The journal's ${job} ended early.`) };
      worker.on('message', (message: Result<T>) => (last = message));
      worker.on('error', (error) => (last = { ok: false, problem: toProblem(error) }));
      worker.on('exit', () => resolve(last));
    });
    if (!result.ok) throw new ProblemError(result.problem);
    return result.value;
  }
}
