// Long work on the data folder is done off the main thread, by the `jobs` that a folder's jobs.ts exports.
import { join } from 'node:path';
import type { JournalReader } from '../journal/reader';
import { JobThread } from '../rpc/job-thread';

/** What a thread gives its jobs. `journal` opens a connection that only reads, at its first call. */
export interface ThreadParts {
  home: string;
  journal(): JournalReader;
}

/** A job named `close` is run as its thread ends. */
export type JobTable = (parts: ThreadParts) => Record<string, (input: never) => unknown>;

export interface ThreadData {
  home: string;
  /** Whether a job that is under way as the thread closes is let finish. */
  finishesJobs: boolean;
}

export interface Job {
  /** The folder in `engine` whose jobs.ts has it. */
  folder: string;
  name: string;
  input: unknown;
}

export interface Jobs<Table extends JobTable> {
  ask<Name extends keyof ReturnType<Table> & string>(
    name: Name,
    ...input: Parameters<ReturnType<Table>[Name]>
  ): Promise<Awaited<ReturnType<ReturnType<Table>[Name]>>>;
  close(): Promise<void>;
}

export class Threads {
  private readonly open = new Set<JobThread>();
  private readonly common: JobThread;

  constructor(
    private readonly home: string,
    private readonly buildFolder: string,
  ) {
    this.common = this.add(false);
  }

  /** For jobs that only read the journal, and yield now and then. */
  shared<Table extends JobTable>(folder: string): Pick<Jobs<Table>, 'ask'> {
    return this.jobsOn(this.common, folder);
  }

  /** For jobs that write, or would hold the others up. */
  own<Table extends JobTable>(folder: string): Jobs<Table> {
    return this.jobsOn(this.add(true), folder);
  }

  async close(): Promise<void> {
    await Promise.all([...this.open].map((thread) => thread.close()));
  }

  private add(finishesJobs: boolean): JobThread {
    const thread = new JobThread(join(this.buildFolder, 'engine-worker.js'), {
      home: this.home,
      finishesJobs,
    } satisfies ThreadData);
    this.open.add(thread);
    return thread;
  }

  private jobsOn<Table extends JobTable>(thread: JobThread, folder: string): Jobs<Table> {
    return {
      ask: (name, ...[input]) => thread.ask({ folder, name, input } satisfies Job) as never,
      close: () => thread.close().finally(() => this.open.delete(thread)),
    };
  }
}
