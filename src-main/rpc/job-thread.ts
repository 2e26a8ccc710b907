// Jobs on a worker thread. Inputs and results are copied between threads, so both are plain data.
import { type ResourceLimits, Worker, parentPort } from 'node:worker_threads';
import { ProblemError, problem, resultOf, toProblem } from '../domain/problem';
import type { Result } from '../protocol/problem';
import { Requests } from './requests';

type Request = { id: number; job: unknown } | 'close';

/** The thread starts with the first job, and again if it should end. */
export class JobThread {
  private worker?: Worker;
  private readonly requests = new Requests();
  private closed = false;

  constructor(
    private readonly entry: string,
    private readonly workerData: unknown,
    private readonly resourceLimits?: ResourceLimits,
  ) {}

  ask(job: unknown): Promise<unknown> {
    if (this.closed) return Promise.reject(new ProblemError(problem('run_not_active', 'Muster is closing.')));
    return this.requests.call((id) => (this.worker ??= this.start()).postMessage({ id, job }));
  }

  /** Resolves once the thread has ended by itself. Ending it by force could cut SQLite short in native code. */
  async close(): Promise<void> {
    const { worker } = this;
    this.closed = true;
    worker?.postMessage('close' satisfies Request);
    if (worker) await new Promise((resolve) => worker.once('exit', resolve));
  }

  private start(): Worker {
    const { workerData, resourceLimits } = this;
    const worker = new Worker(this.entry, { workerData, resourceLimits, execArgv: [] });
    let cause = problem('internal', 'A thread ended before its work was done.');
    worker.on('message', ({ id, result }: { id: number; result: Result<unknown> }) =>
      this.requests.settle(id, result),
    );
    worker.on('error', (error) => (cause = toProblem(error, 'journal_failed')));
    worker.on('exit', () => {
      this.worker = undefined;
      this.requests.failOpen({ ...cause, retryable: true });
    });
    return worker;
  }
}

/** The thread's own side. `close` is given a promise that resolves once every job has been answered. */
export function serveJobs<Job>(
  perform: (job: Job) => unknown,
  close: (answered: Promise<unknown>) => Promise<void>,
): void {
  const running = new Set<Promise<void>>();
  parentPort?.on('message', async (request: Request) => {
    if (request === 'close') {
      await close(Promise.all(running));
      await Promise.all(running);
      return parentPort?.close();
    }
    const job = resultOf(() => perform(request.job as Job)).then((result) =>
      parentPort?.postMessage({ id: request.id, result }),
    );
    running.add(job);
    await job;
    running.delete(job);
  });
}
