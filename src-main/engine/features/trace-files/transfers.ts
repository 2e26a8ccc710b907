import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { ProblemError, fail, problem } from '../../../domain/problem';
import type { Problem, Result } from '../../../protocol/problem';
import type { Desk } from './jobs';

/** A window that is reloaded never finishes its job, so past this many the oldest is ended. */
const MAX_JOBS = 8;

/** One piece of long work on the journal, in a thread of its own. Its calls are answered in order. */
export class Job {
  readonly id = randomUUID();
  private readonly waiting: ((result: Result<unknown>) => void)[] = [];
  private ending?: Problem;

  constructor(private readonly worker: Worker) {
    const end = (cause: Problem): void => {
      this.ending ??= cause;
      for (const answer of this.waiting.splice(0)) answer({ ok: false, problem: this.ending });
    };
    worker.on('message', (result: Result<unknown>) => this.waiting.shift()?.(result));
    worker.on('error', (error) => end(problem('internal', `The work broke off: ${error.message}`)));
    worker.on('exit', () => end(problem('cancelled', 'The work was ended before it was done.')));
  }

  async call<Name extends keyof Desk>(
    name: Name,
    ...input: Parameters<Desk[Name]>
  ): Promise<Awaited<ReturnType<Desk[Name]>>> {
    if (this.ending) throw new ProblemError(this.ending);
    this.worker.postMessage({ name, input });
    const result = await new Promise<Result<unknown>>((answer) => this.waiting.push(answer));
    if (!result.ok) throw new ProblemError(result.problem);
    return result.value as Awaited<ReturnType<Desk[Name]>>;
  }

  async stop(): Promise<void> {
    // The journal is closed first, since ending a thread would leave its connection open.
    await this.call('close').catch(() => undefined);
    await this.worker.terminate();
  }
}

/** Keeps the reading of whole runs, and of the whole journal, off the main thread. */
export class Clerk {
  private readonly jobs = new Map<string, Job>();

  constructor(
    private readonly buildFolder: string,
    private readonly home: string,
  ) {}

  start(): Job {
    const [oldest] = this.jobs.values();
    if (oldest && this.jobs.size >= MAX_JOBS) void this.end(oldest);
    const workerData = join(this.home, 'journal.sqlite');
    const job = new Job(new Worker(join(this.buildFolder, 'clerk.js'), { workerData, execArgv: [] }));
    this.jobs.set(job.id, job);
    return job;
  }

  find(id: string): Job {
    return this.jobs.get(id) ?? fail('not_found', 'That export or import has ended. Start it again.');
  }

  async end(job: Job): Promise<void> {
    this.jobs.delete(job.id);
    await job.stop();
  }

  async close(): Promise<void> {
    await Promise.all([...this.jobs.values()].map((job) => this.end(job)));
  }
}
