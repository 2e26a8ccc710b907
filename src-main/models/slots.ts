import type { Problem } from '../protocol/problem';
import type { ResolvedModel } from '../protocol/team/model';
import { serversOf } from './pool';

/** How often later calls may go first because their model is loaded. */
export const MAX_OVERTAKEN = 8;
/** For this long after a failure, a server gets calls only if the rest of the pool has failed too. */
const AVOIDED_MS = 30_000;
const SERVER_FAULTS = new Set([
  'model_server_down',
  'model_missing',
  'model_failed',
  'model_busy',
  'model_silent',
]);

interface Server {
  address: string;
  active: number;
  /** The model of its latest call, which it has in memory. */
  loaded?: string;
  avoidedUntil: number;
  /** Runs while it has asked for a pause. */
  pause?: { until: number; timer: NodeJS.Timeout };
}

interface QueuedCall {
  model: string;
  limit: number;
  servers: Server[];
  overtaken: number;
  given?: Server;
  start(address: string): void;
}

type Wanted = Pick<ResolvedModel, 'name' | 'base_url' | 'pool' | 'concurrency'>;

/** Lets a set number of calls at a time onto each model server: in order of arrival, but grouped by model. */
export class ModelSlots {
  private readonly servers = new Map<string, Server>();
  private readonly waiting = new Set<QueuedCall>();

  /**
   * Calls `start` once a server has room, which may be at once. The result gives up the slot or the place in
   * line, and is told of the call's failure, if there was one.
   */
  request(wanted: Wanted, start: QueuedCall['start']): (failure?: Problem) => void {
    const servers = serversOf(wanted).map((address) => {
      const server = this.servers.get(address) ?? { address, active: 0, avoidedUntil: 0 };
      this.servers.set(address, server);
      return server;
    });
    const call: QueuedCall = { model: wanted.name, limit: wanted.concurrency, servers, overtaken: 0, start };
    this.waiting.add(call);
    this.admit();
    return (failure) => {
      this.waiting.delete(call);
      const { given } = call;
      if (!given) return;
      call.given = undefined;
      given.active -= 1;
      if (failure) this.noteFailure(given, failure);
      // Put off, so that when a whole run is stopped, none of its own waiting calls takes the freed slot.
      queueMicrotask(() => this.admit());
    };
  }

  private noteFailure(server: Server, { code, retry_after_seconds }: Problem): void {
    if (retry_after_seconds === undefined) {
      if (SERVER_FAULTS.has(code)) server.avoidedUntil = Date.now() + AVOIDED_MS;
      return;
    }
    const until = Date.now() + retry_after_seconds * 1000;
    if (server.pause && server.pause.until >= until) return;
    clearTimeout(server.pause?.timer);
    const resume = (): void => {
      server.pause = undefined;
      this.admit();
    };
    server.pause = { until, timer: setTimeout(resume, retry_after_seconds * 1000).unref() };
  }

  private admit(): void {
    for (let next = this.next(); next; next = this.next()) {
      const [call, server] = next;
      for (const earlier of this.waiting) {
        if (earlier === call) break;
        if (earlier.servers.includes(server)) earlier.overtaken += 1;
      }
      this.waiting.delete(call);
      call.given = server;
      server.active += 1;
      server.loaded = call.model;
      call.start(server.address);
    }
  }

  private next(): [QueuedCall, Server] | undefined {
    const reserved = new Set<Server>();
    let first: [QueuedCall, Server] | undefined;
    for (const call of this.waiting) {
      const [server] = freeFor(call).filter((one) => !reserved.has(one));
      const overdue = call.overtaken >= MAX_OVERTAKEN;
      if (server && (overdue || server.loaded === call.model)) return [call, server];
      if (server) first ??= [call, server];
      else if (overdue) for (const one of usableBy(call)) reserved.add(one);
    }
    return first;
  }
}

/** If every server has failed of late, the one that failed longest ago is tried. */
function usableBy({ servers }: QueuedCall): Server[] {
  const soonest = Math.max(Date.now(), Math.min(...servers.map(({ avoidedUntil }) => avoidedUntil)));
  return servers.filter(({ avoidedUntil }) => avoidedUntil <= soonest);
}

/** The servers with room, best first: the least busy, and of those one that has the model loaded, or none yet. */
function freeFor(call: QueuedCall): Server[] {
  const reload = ({ loaded }: Server): number => (loaded === call.model ? 0 : loaded === undefined ? 1 : 2);
  return usableBy(call)
    .filter(({ active, pause }) => !pause && active < call.limit)
    .sort((a, b) => a.active - b.active || reload(a) - reload(b));
}
