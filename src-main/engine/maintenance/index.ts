// Upgrading, repairing and shrinking the journal.
import pLimit from 'p-limit';
import { toProblem } from '../../domain/problem';
import { type Store, openStore } from '../../journal/store';
import { type JobTable, Threads } from '../threads';
import type { jobs } from './jobs';

type Table = typeof jobs;

export class Maintenance {
  /** Its one element is set to ask a job that can be finished later to stop. */
  private readonly stop = new Int32Array(new SharedArrayBuffer(4));
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly home: string,
    private readonly buildFolder: string,
  ) {}

  /** Jobs take turns. Each resolves once its thread has ended, and so has let go of the journal. */
  perform<Name extends keyof ReturnType<Table>>(
    name: Name,
  ): Promise<Awaited<ReturnType<ReturnType<Table>[Name]>>> {
    return this.inTurn(() => {
      const thread = new Threads(this.home, this.buildFolder).own<JobTable>('maintenance');
      return thread.ask(name, this.stop as never).finally(thread.close) as never;
    });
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
    await this.inTurn(() => undefined);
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
}
