// The one policy for trying a model call again.
import { setTimeout as sleep } from 'node:timers/promises';
import { toProblem } from '../domain/problem';
import type { Problem } from '../protocol/problem';
import type { ResolvedModel } from '../protocol/team/model';
import { serversOf } from './pool';

/** Tries for a failure that waiting is unlikely to mend, such as a refused connection. */
const MOST_TRIES = 4;
/** How long a busy or loading server is waited for, in all. */
export const MOST_WAIT_SECONDS = 600;
const LONGEST_PAUSE_SECONDS = 30;

/** The tries of one call. It reads no clock, so the same failures always lead to the same decisions. */
export class RetryPolicy {
  private failures = 0;
  private refusals = 0;
  private waited = 0;

  /** The seconds to wait before the next try, or undefined to give up. */
  after({ code, retryable, retry_after_seconds }: Problem): number | undefined {
    if (!retryable) return undefined;
    if (code !== 'model_busy')
      return ++this.failures < MOST_TRIES ? 0.1 * 3 ** (this.failures - 1) : undefined;
    const pause = retry_after_seconds ?? busyPause(this.refusals);
    this.refusals += 1;
    // A server that always asks for no pause at all must not be asked for ever.
    this.waited += Math.max(pause, Math.min(this.refusals, LONGEST_PAUSE_SECONDS));
    return this.waited <= MOST_WAIT_SECONDS + 1 ? pause : undefined;
  }
}

/** For a busy server that names no delay, after it has refused this often before. */
function busyPause(refusals: number): number {
  return Math.min(LONGEST_PAUSE_SECONDS, 0.5 * 2 ** refusals);
}

/** What another server of a pool may mend, since it may be up, or have the model. */
const OF_ONE_SERVER = ['model_server_down', 'model_missing', 'model_silent'];

/** For calls that are steps: each failure is recorded with all that decides the next try. */
export class RetryAdvice {
  /** How many tries running have found the server busy. */
  private refusals = 0;

  answered(): void {
    this.refusals = 0;
  }

  on(failure: Problem, model: ResolvedModel): Problem {
    // The engine leaves the server alone for this long, with the next try in its queue.
    if (failure.code === 'model_busy' && failure.retryable)
      return { ...failure, retry_after_seconds: failure.retry_after_seconds ?? busyPause(this.refusals++) };
    const elsewhere = serversOf(model).length > 1 && OF_ONE_SERVER.includes(failure.code);
    return elsewhere ? { ...failure, retryable: true } : failure;
  }
}

/** For a call that is no step of a run. */
export async function withRetries<T>(
  work: () => Promise<T>,
  signal?: AbortSignal,
  beforeWait?: (failure: Problem) => Promise<void>,
): Promise<T> {
  const policy = new RetryPolicy();
  for (;;) {
    try {
      return await work();
    } catch (error) {
      const seconds = signal?.aborted ? undefined : policy.after(toProblem(error));
      if (seconds === undefined) throw error;
      await beforeWait?.(toProblem(error));
      await sleep(seconds * 1000, undefined, { signal }).catch(() => Promise.reject(error));
    }
  }
}
