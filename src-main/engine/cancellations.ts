/** Long commands that their caller can call off, by a ticket of its own choosing. */
export class Cancellations {
  private readonly open = new Map<AbortController, string | undefined>();

  async run<T>(ticket: string | undefined, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const controller = new AbortController();
    this.open.set(controller, ticket);
    try {
      return await work(controller.signal);
    } finally {
      this.open.delete(controller);
    }
  }

  cancel(ticket: string): void {
    for (const [controller, own] of this.open) if (own === ticket) controller.abort();
  }

  close(): void {
    for (const controller of this.open.keys()) controller.abort();
  }
}
