import { randomUUID } from 'node:crypto';
import { fail } from '../../../domain/problem';
import { type Jobs, Threads } from '../../threads';
import type { jobs } from './jobs';

/** A window that is reloaded never finishes its transfer, so past this many the oldest is ended. */
const MAX_OPEN = 8;

type Transfer = Jobs<typeof jobs>;

/** The exports and imports that are under way. Each takes several commands, and keeps a thread between them. */
export class Transfers {
  private readonly open = new Map<string, Transfer>();

  constructor(private readonly threads: Threads) {}

  begin(): string {
    const [oldest] = this.open.keys();
    if (oldest && this.open.size >= MAX_OPEN) void this.end(oldest);
    const id = randomUUID();
    this.open.set(id, this.threads.own('features/trace-files'));
    return id;
  }

  /** A transfer whose work fails is over. */
  async with<T>(id: string, work: (transfer: Transfer) => Promise<T>): Promise<T> {
    const transfer =
      this.open.get(id) ?? fail('not_found', 'That export or import has ended. Start it again.');
    return work(transfer).catch(async (error: unknown) => {
      await this.end(id);
      throw error;
    });
  }

  async end(id: string): Promise<void> {
    const transfer = this.open.get(id);
    this.open.delete(id);
    await transfer?.close();
  }
}
