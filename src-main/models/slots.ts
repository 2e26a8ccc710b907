interface Ticket {
  limit: number;
  start(): void;
}

interface Server {
  active: Set<Ticket>;
  waiting: Set<Ticket>;
}

/** Lets a set number of calls at a time onto each model server, first come, first served. */
export class ModelSlots {
  private readonly servers = new Map<string, Server>();

  /** Calls `start` once there is room, which may be at once. The result gives up the slot or the place in line. */
  request(address: string, limit: number, start: () => void): () => void {
    const server = this.servers.get(address) ?? { active: new Set(), waiting: new Set() };
    this.servers.set(address, server);
    const ticket = { limit, start };
    server.waiting.add(ticket);
    this.admit(server);
    return () => {
      server.waiting.delete(ticket);
      // Put off, so that when a whole run is stopped, none of its own waiting calls takes the freed slot.
      if (server.active.delete(ticket)) queueMicrotask(() => this.admit(server));
    };
  }

  private admit({ active, waiting }: Server): void {
    for (const ticket of waiting) {
      if (active.size >= ticket.limit) return;
      waiting.delete(ticket);
      active.add(ticket);
      ticket.start();
    }
  }
}
