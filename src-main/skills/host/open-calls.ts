// Limits on a skill's calls to its context. The runner holds every host to them, and the Node host also itself.
import { MAX } from '../../protocol/limits';
import type { Problem } from '../../protocol/problem';

export const CALL_TOO_LARGE: Problem = {
  code: 'too_large',
  message: `A skill may pass at most ${MAX.frameBytes / 2 ** 20} MiB in one call to its context.`,
  retryable: false,
  hint: 'Put large content in a workspace file, and send the file.',
};

const TOO_MANY_CALLS: Problem = {
  code: 'limit_reached',
  message: `A skill may have at most ${MAX.skillAsks} calls to its context open, of ${MAX.backlogBytes / 2 ** 20} MiB together.`,
  retryable: false,
  hint: 'Await each call, or make them in batches.',
};

export class OpenCalls {
  private count = 0;
  private chars = 0;

  /** Counts a call of this size, or gives the reason not to. */
  add(chars: number): Problem | undefined {
    if (this.count >= MAX.skillAsks || this.chars + chars > MAX.backlogBytes) return TOO_MANY_CALLS;
    this.count += 1;
    this.chars += chars;
    return undefined;
  }

  remove(chars: number): void {
    this.count -= 1;
    this.chars -= chars;
  }
}
