import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { type Problem, ProblemError, type Result, problem, toProblem } from '../../protocol/problem';
import type { JobInput, JobName, JobResult, Order } from './jobs';

/** Reads the journal off the main thread. The thread starts with the first job, and again if it should end. */
export class ReadingThread {
  private worker?: Worker;
  private readonly waiting = new Map<number, (result: Result<unknown>) => void>();
  private lastId = 0;
  private closed = false;

  constructor(
    private readonly home: string,
    private readonly buildFolder: string,
  ) {}

  async ask<Name extends JobName>(name: Name, input: JobInput<Name>): Promise<JobResult<Name>> {
    if (this.closed) throw new ProblemError(problem('run_not_active', 'Muster is closing.'));
    const id = ++this.lastId;
    (this.worker ??= this.start()).postMessage({ id, name, input } satisfies Order);
    const result = await new Promise<Result<unknown>>((resolve) => this.waiting.set(id, resolve));
    if (!result.ok) throw new ProblemError(result.problem);
    return result.value as JobResult<Name>;
  }

  async close(): Promise<void> {
    const { worker } = this;
    this.closed = true;
    if (!worker) return;
    // Ending the thread by force could cut SQLite short in native code.
    worker.postMessage('close' satisfies Order);
    await new Promise((resolve) => worker.once('exit', resolve));
  }

  private start(): Worker {
    const worker = new Worker(join(this.buildFolder, 'reading-worker.js'), {
      workerData: this.home,
      execArgv: [],
    });
    let cause: Problem = problem('internal', 'The thread that reads the journal ended.', { retryable: true });
    worker.on('message', ({ id, result }: { id: number; result: Result<unknown> }) => {
      this.waiting.get(id)?.(result);
      this.waiting.delete(id);
    });
    worker.on('error', (error) => (cause = { ...toProblem(error, 'journal_failed'), retryable: true }));
    worker.on('exit', () => {
      this.worker = undefined;
      for (const settle of this.waiting.values()) settle({ ok: false, problem: cause });
      this.waiting.clear();
    });
    return worker;
  }
}
