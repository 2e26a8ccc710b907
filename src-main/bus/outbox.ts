import { setTimeout as sleep } from 'node:timers/promises';

const RETRY_MS = 5;

/**
 * Sends frames to one peer in order. Its socket must have a send time-out of 0: such a send never stays pending,
 * which is what makes overlapping sends throw EBUSY, and a full peer gives EAGAIN, to be tried again here.
 */
export class Outbox {
  /** The size of the frames that the socket has not taken yet. */
  backlog = 0;
  private queue: (string | Buffer)[] = [];
  private draining = false;
  private closed = false;

  constructor(private readonly transmit: (frame: string | Buffer) => Promise<void>) {}

  push(frame: string | Buffer): void {
    if (this.closed) return;
    this.queue.push(frame);
    this.backlog += frame.length;
    if (!this.draining) void this.drain();
  }

  close(): void {
    this.closed = true;
    this.queue = [];
  }

  private async drain(): Promise<void> {
    this.draining = true;
    while (this.queue.length > 0) {
      for (const frame of this.queue.splice(0)) {
        while (!this.closed && !(await this.attempt(frame))) await sleep(RETRY_MS);
        this.backlog -= frame.length;
      }
    }
    this.draining = false;
  }

  /** A peer that is full or gone is waited for. The supervisor decides when it is dead, and closes this. */
  private async attempt(frame: string | Buffer): Promise<boolean> {
    try {
      await this.transmit(frame);
      return true;
    } catch {
      return false;
    }
  }
}
