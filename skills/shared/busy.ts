// Waiting for a server that says that it has had too many requests.
import { setTimeout as sleep } from 'node:timers/promises';

const MAX_TRIES = 4;
/** Wikipedia counts requests by the minute. */
const MAX_WAIT_SECONDS = 70;
const DEFAULT_SECONDS = 5;

export class Busy extends Error {
  readonly seconds?: number;

  /** `retryAfter` is the header: a number of seconds, or a date. */
  constructor(message: string, retryAfter: string | null) {
    super(message);
    const text = retryAfter?.trim() ?? '';
    const seconds = /^\d+$/.test(text) ? Number(text) : (Date.parse(text) - Date.now()) / 1000;
    if (!Number.isNaN(seconds)) this.seconds = Math.max(0, Math.ceil(seconds));
  }
}

export const isBusy = (status: number, retryAfter: string | null): boolean =>
  status === 429 || (status === 503 && retryAfter !== null);

/** Tries `request` again while it fails with a `Busy` as its cause. */
export async function retryWhileBusy<T>(signal: AbortSignal, request: () => Promise<T>): Promise<T> {
  for (let tries = 1, waited = 0; ; tries += 1) {
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof Error && error.cause instanceof Busy)) throw error;
      const seconds = error.cause.seconds ?? DEFAULT_SECONDS * 2 ** (tries - 1);
      waited += seconds;
      if (tries === MAX_TRIES || waited > MAX_WAIT_SECONDS) {
        throw new Error(`${error.message} Try again ${seconds > 1 ? `in ${seconds} seconds` : 'later'}.`, {
          cause: error,
        });
      }
      await sleep(seconds * 1000, undefined, { signal });
    }
  }
}
