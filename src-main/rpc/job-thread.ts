// Jobs on a worker thread. Inputs and results are copied between threads, so both are plain data.
import { Worker, parentPort } from 'node:worker_threads';
import { problem, resultOf, toProblem } from '../domain/problem';
import type { Result } from '../protocol/problem';
import { Requests } from './requests';

type Request = { id: number; job: unknown } | 'close';

/** The thread starts with the first job, and again if it should end. */
export class JobThread {
  private worker?: Worker;
  private readonly requests = new Requests();

  constructor(
    private readonly entry: string,
    private readonly workerData: unknown,
  ) {}

  ask(job: unknown): Promise<unknown> {
    return this.requests.call((id) => (this.worker ??= this.start()).postMessage({ id, job }));
  }

  /** Resolves once the thread has ended by itself. Ending it by force could cut SQLite short in native code. */
  async close(): Promise<void> {
    const { worker } = this;
    worker?.postMessage('close' satisfies Request);
    if (worker) await new Promise((resolve) => worker.once('exit', resolve));
    this.requests.close(problem('run_not_active', 'Muster is closing.'));
  }

  private start(): Worker {
    const worker = new Worker(this.entry, { workerData: this.workerData, execArgv: [] });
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

/** The thread's own side. */
export function serveJobs<Job>(perform: (job: Job) => unknown, close: () => Promise<void>): void {
  parentPort?.on('message', async (request: Request) => {
    if (request === 'close') return close().then(() => parentPort?.close());
    parentPort?.postMessage({ id: request.id, result: await resultOf(() => perform(request.job as Job)) });
  });
}
