import { setTimeout as sleep } from 'node:timers/promises';
import { RetryPolicy } from '../../models/retry';
import type { Problem } from '../../protocol/problem';
import type { TaskConnection } from '../task-connection';

/** The tries of one model call, each of which is a step. */
export class Retries {
  private readonly policy = new RetryPolicy();

  constructor(private readonly connection: TaskConnection) {}

  /**
   * Whether to try again after this failure, as the step `nextStepId`. It waits first where that helps, unless the
   * journal has that step already. Mark a failure `retryable` if the next try will be made in another way.
   */
  async allow(failure: Problem, nextStepId: string): Promise<boolean> {
    const seconds = this.policy.after(failure);
    if (seconds === undefined) return false;
    const { connection } = this;
    const replays = connection.recorded(nextStepId) || connection.brief.model.recorded;
    // The engine holds the next step for as long as a server has asked.
    if (!replays && failure.retry_after_seconds === undefined)
      await sleep(seconds * 1000, undefined, { signal: connection.signal });
    return true;
  }
}
