import { valueOf } from '../domain/problem';
import type { Problem, Result } from '../protocol/problem';

/** The requests that one side of a channel has sent, and whose replies have not come. */
export class Requests {
  private readonly open = new Map<number, (result: Result<unknown>) => void>();
  private lastId = 0;
  private closedBy?: Problem;

  /** `transmit` sends the request under the id that it is given. If it throws, so does this, at once. */
  send(transmit: (id: number) => void): Promise<Result<unknown>> {
    if (this.closedBy) return Promise.resolve({ ok: false, problem: this.closedBy });
    const id = ++this.lastId;
    transmit(id);
    return new Promise((resolve) => this.open.set(id, resolve));
  }

  /** As `send`, but a failure rejects with a `ProblemError`. */
  call(transmit: (id: number) => void): Promise<unknown> {
    return this.send(transmit).then(valueOf);
  }

  /** A reply to a request that is no longer open is dropped. */
  settle(id: number, result: Result<unknown>): void {
    this.open.get(id)?.(result);
    this.open.delete(id);
  }

  /** For a channel that broke, and may be opened again. */
  failOpen(problem: Problem): void {
    for (const id of this.open.keys()) this.settle(id, { ok: false, problem });
  }

  /** Later requests fail too. */
  close(problem: Problem): void {
    this.failOpen((this.closedBy ??= problem));
  }
}
