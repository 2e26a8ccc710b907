import { setTimeout as sleep } from 'node:timers/promises';

const RETRY_MS = 5;
const BATCH_CHARS = 64 * 1024;

/** The frames of one ZeroMQ message. */
export const framesIn = (message: Buffer): string[] => message.toString().split('\n');

/**
 * Sends frames of JSON to one peer in order. Those that are pushed together share a ZeroMQ message, a line each, and
 * so wake the peer once. The socket must have a send time-out of 0: such a send never stays pending, which is what
 * makes overlapping sends throw EBUSY, and a full peer gives EAGAIN, to be tried again here.
 */
export class Outbox {
  /** The size of the frames that the socket has not taken yet. */
  backlog = 0;
  private queue: string[] = [];
  private draining = false;
  private closed = false;

  constructor(private readonly transmit: (message: string) => Promise<void>) {}

  push(frame: string): void {
    if (this.closed) return;
    const last = this.queue.at(-1);
    const fits = last !== undefined && last.length + frame.length < BATCH_CHARS;
    if (fits) this.queue[this.queue.length - 1] = `${last}\n${frame}`;
    else this.queue.push(frame);
    this.backlog += frame.length + Number(fits);
    if (this.draining) return;
    this.draining = true;
    // From within a promise job, this runs once all the jobs that follow from it have.
    process.nextTick(() => void this.drain());
  }

  close(): void {
    this.closed = true;
    this.queue = [];
  }

  private async drain(): Promise<void> {
    while (this.queue.length > 0) {
      for (const message of this.queue.splice(0)) {
        while (!this.closed && !(await this.attempt(message))) await sleep(RETRY_MS);
        this.backlog -= message.length;
      }
    }
    this.draining = false;
  }

  /** A peer that is full or gone is waited for. The supervisor decides when it is dead, and closes this. */
  private async attempt(message: string): Promise<boolean> {
    try {
      await this.transmit(message);
      return true;
    } catch {
      return false;
    }
  }
}
