// What the listeners that other programs call have in common: A2A's, and the HTTP API's.
import { once } from 'node:events';
import { type RequestListener, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import express, { type Request, type Response } from 'express';
import { below, isLoopback, webAddress } from '../domain/addresses';
import { fail, toProblem } from '../domain/problem';
import type { Listen } from '../protocol/frames/outside';

const MINUTE_MS = 60_000;
const HOST = /^(\[[\da-f:.]+\]|[\w.-]+)(:\d{1,5})?$/i;
const TIMEOUTS = { headersTimeout: 10_000, requestTimeout: 30_000, connectionsCheckingInterval: 5000 };

export interface Listener {
  url: string;
  port: number;
  close(): Promise<void>;
}

/** A refusal that has its own HTTP status. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export class RateLimit {
  private readonly counts = new Map<string, number>();
  private countedSince = 0;

  constructor(private readonly perMinute: number) {}

  /** Counts a request of one key, or of those who show none. */
  count(who: string, now = Date.now()): void {
    if (Math.abs(now - this.countedSince) >= MINUTE_MS) {
      this.counts.clear();
      this.countedSince = now;
    }
    const count = (this.counts.get(who) ?? 0) + 1;
    this.counts.set(who, count);
    if (count > this.perMinute)
      throw new Refusal(429, `At most ${this.perMinute} requests a minute are taken.`);
  }
}

export const bearerOf = (authorization = ''): string | undefined =>
  /^Bearer +(.+)$/i.exec(authorization)?.[1];

export const publicBaseOf = ({ url }: Listen): string | undefined => url && below(webAddress(url), '');

/** The origin that a `Host` header names, if the listener answers under it. That stops DNS rebinding. */
export function originOfHost(wanted: Listen, host = ''): string | undefined {
  const direct = HOST.test(host) && URL.canParse(`http://${host}`) ? new URL(`http://${host}`) : undefined;
  const isPublic = wanted.url !== undefined && webAddress(wanted.url).host === host.toLowerCase();
  const isLocal = isLoopback(wanted.host ?? 'localhost');
  return direct && (!isLocal || isLoopback(direct.hostname) || isPublic) ? direct.origin : undefined;
}

/** Aborts once the response is over, as when the client disconnects. */
export function goneOf(response: Response): AbortSignal {
  const gone = new AbortController();
  if (response.closed) gone.abort();
  response.once('close', () => gone.abort());
  return gone.signal;
}

export function readBody(request: Request, response: Response, mostBytes: number): Promise<Buffer> {
  const raw = express.raw({ type: () => true, limit: mostBytes, inflate: false });
  return new Promise((resolve, reject) =>
    raw(request, response, (error?: { status?: number }) => {
      if (!error) return resolve(Buffer.isBuffer(request.body) ? request.body : Buffer.alloc(0));
      const tooLarge = `A request may have at most ${mostBytes / 2 ** 20} MiB.`;
      reject(
        error.status === 413 ? new Refusal(413, tooLarge) : new Refusal(400, 'The body cannot be read.'),
      );
    }),
  );
}

/** It binds to loopback unless `host` says otherwise. */
export async function openListener(
  serve: RequestListener,
  wanted: Listen,
  connections: number,
): Promise<Listener> {
  const { host = '127.0.0.1', port: wantedPort = 0 } = wanted;
  const publicBase = publicBaseOf(wanted);
  const server = createServer(TIMEOUTS, serve);
  server.maxConnections = connections;
  await once(server.listen(wantedPort, host), 'listening').catch((error: NodeJS.ErrnoException) => {
    const isTaken = error.code === 'EADDRINUSE';
    const cause = isTaken ? 'it is in use' : toProblem(error).message;
    fail(isTaken ? 'port_in_use' : 'bad_input', `Cannot listen on port ${wantedPort} of ${host}: ${cause}.`, {
      hint: 'Choose another.',
    });
  });
  const { port } = server.address() as AddressInfo;
  const name = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host.includes(':') ? `[${host}]` : host;
  return {
    url: publicBase ?? `http://${name}:${port}`,
    port,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
