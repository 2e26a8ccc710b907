// How much a skill may ask at once. The runner holds every host to it, and the Node host also itself.
import { MAX } from '../../protocol/limits';
import type { Problem } from '../../protocol/problem';

export const ASK_TOO_LARGE: Problem = {
  code: 'too_large',
  message: `A skill may pass at most ${MAX.frameBytes / 2 ** 20} MiB in one call to its context.`,
  retryable: false,
  hint: 'Put large content in a workspace file, and send the file.',
};

const TOO_MANY_ASKS: Problem = {
  code: 'limit_reached',
  message: `A skill may have at most ${MAX.skillAsks} calls to its context open, of ${MAX.backlogBytes / 2 ** 20} MiB together.`,
  retryable: false,
  hint: 'Await each call, or make them in batches.',
};

export function refuseAsks(count: number, chars: number): Problem | undefined {
  return count > MAX.skillAsks || chars > MAX.backlogBytes ? TOO_MANY_ASKS : undefined;
}
