import { lookup } from 'node:dns';
import { lookup as resolve } from 'node:dns/promises';
import { type LookupFunction, isIP } from 'node:net';
import { Agent, type Dispatcher, fetch } from 'undici';
import { Busy, isBusy } from '../shared/busy';
import { readBody } from '../shared/http';
import { isNearby } from '../shared/nearby';
import { dispatcherFor, hasProxy } from '../shared/proxy';
import { isAllowed, isPublic, refusal } from './guard';

const MAX_REDIRECTS = 10;
const MAX_MIB = 10;
const REDIRECTS = [301, 302, 303, 307, 308];

/** The socket connects to the very addresses that were checked, so a name cannot change its answer in between. */
const lookupPublic: LookupFunction = (hostname, options, callback) => {
  lookup(hostname, options, (error, found, family) => {
    if (error) return callback(error, found, family);
    const addresses = typeof found === 'string' ? [found] : found.map(({ address }) => address);
    callback(addresses.every(isPublic) ? null : refusal(hostname), found, family);
  });
};

/** A proxy looks the name up for itself, so here it can only be checked beforehand, and only if it is known here too. */
async function guardedDispatcher(url: URL, guarded: boolean): Promise<Dispatcher> {
  const options = guarded ? { connect: { lookup: lookupPublic } } : {};
  if (!hasProxy(url) || isNearby(url)) return new Agent(options);
  const found = await resolve(url.hostname, { all: true }).catch(() => []);
  if (found.every(({ address }) => isPublic(address))) return dispatcherFor(url, options);
  if (guarded) throw refusal(url.hostname);
  return new Agent();
}

interface Options {
  userAgent: string;
  /** The private hosts that are allowed. */
  hosts: string;
  /** Public hosts are refused too. */
  only: boolean;
  /** The address may hold private text, which only its own host may get. */
  oneHost: boolean;
}

interface Download {
  url: string;
  contentType: string;
  bytes: Buffer;
}

/** Follows redirects itself, to put each address through the guard. */
export async function download(
  first: URL,
  { userAgent, hosts, only, oneHost }: Options,
  signal: AbortSignal,
): Promise<Download> {
  let url = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects += 1) {
    if (!/^https?:$/.test(url.protocol)) throw new Error('Only http and https addresses can be fetched.');
    const guarded = !isAllowed(url, hosts);
    if (guarded && only) throw new Error(`Only these hosts may be fetched: ${hosts || 'none'}.`);
    // An address in numbers is never looked up.
    const literal = url.hostname.replace(/^\[|\]$/g, '');
    if (guarded && isIP(literal) && !isPublic(literal)) throw refusal(url.hostname);
    const dispatcher = await guardedDispatcher(url, guarded);
    try {
      const response = await fetch(url, {
        dispatcher,
        signal,
        redirect: 'manual',
        headers: { 'user-agent': userAgent },
      });
      const location = REDIRECTS.includes(response.status) && response.headers.get('location');
      if (location) {
        url = new URL(location, url);
        if (oneHost && url.host !== first.host)
          throw new Error(`It redirects to another host. Fetch ${url.href} if you need it.`);
        continue;
      }
      const [status, retryAfter] = [
        `The server answered ${response.status} ${response.statusText}.`,
        response.headers.get('retry-after'),
      ];
      if (isBusy(response.status, retryAfter)) throw new Busy(status, retryAfter);
      if (!response.ok) throw new Error(status);
      const bytes = await readBody(response.body, MAX_MIB);
      return { url: url.href, contentType: response.headers.get('content-type') ?? '', bytes };
    } finally {
      await dispatcher.destroy();
    }
  }
  throw new Error(`It redirects more than ${MAX_REDIRECTS} times.`);
}
