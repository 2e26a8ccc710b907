import { Worker } from 'node:worker_threads';
import { ProblemError, problem, toProblem } from '../domain/problem';
import type { Problem, Result } from '../protocol/problem';

export type Order<Name> = { id: number; name: Name; input: unknown } | 'close';

/** Each job is given what its thread holds, and an input. */
type JobTable = Record<string, (held: never, input: never) => unknown>;

/** Does jobs off the main thread. The thread starts with the first job, and again if it should end. */
export class JobThread<Jobs extends JobTable> {
  private worker?: Worker;
  private readonly waiting = new Map<number, (result: Result<unknown>) => void>();
  private lastId = 0;
  private closed = false;

  constructor(
    private readonly home: string,
    private readonly entry: string,
    /** As in "the thread that reads the journal". */
    private readonly does: string,
  ) {}

  async ask<Name extends keyof Jobs>(
    name: Name,
    input: Parameters<Jobs[Name]>[1],
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    if (this.closed) throw new ProblemError(problem('run_not_active', 'Muster is closing.'));
    const id = ++this.lastId;
    (this.worker ??= this.start()).postMessage({ id, name, input } satisfies Order<Name>);
    const result = await new Promise<Result<unknown>>((resolve) => this.waiting.set(id, resolve));
    if (!result.ok) throw new ProblemError(result.problem);
    return result.value as Awaited<ReturnType<Jobs[Name]>>;
  }

  async close(): Promise<void> {
    const { worker } = this;
    this.closed = true;
    if (!worker) return;
    // Ending the thread by force could cut SQLite short in native code.
    worker.postMessage('close' satisfies Order<never>);
    await new Promise((resolve) => worker.once('exit', resolve));
  }

  private start(): Worker {
    const worker = new Worker(this.entry, {
      workerData: this.home,
      execArgv: [],
    });
    let cause: Problem = problem('internal', `The thread that ${this.does} ended.`, { retryable: true });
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
