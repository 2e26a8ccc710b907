import { lookup } from 'node:dns';
import { type LookupFunction, isIP } from 'node:net';
import { Agent, fetch } from 'undici';
import { USER_AGENT, readBody } from '../shared/http';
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

interface Allowed {
  hosts: string;
  /** Public hosts are refused too. */
  only: boolean;
}

interface Download {
  url: string;
  contentType: string;
  bytes: Buffer;
}

/** Follows redirects itself, to put each address through the guard. */
export async function download(first: URL, allowed: Allowed, signal: AbortSignal): Promise<Download> {
  let url = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects += 1) {
    if (!/^https?:$/.test(url.protocol)) throw new Error('Only http and https addresses can be fetched.');
    const guarded = !isAllowed(url, allowed.hosts);
    if (guarded && allowed.only)
      throw new Error(`Only these hosts may be fetched: ${allowed.hosts || 'none'}.`);
    // An address in numbers is never looked up.
    const literal = url.hostname.replace(/^\[|\]$/g, '');
    if (guarded && isIP(literal) && !isPublic(literal)) throw refusal(url.hostname);
    const dispatcher = new Agent(guarded ? { connect: { lookup: lookupPublic } } : {});
    try {
      const response = await fetch(url, {
        dispatcher,
        signal,
        redirect: 'manual',
        headers: { 'user-agent': USER_AGENT },
      });
      const location = REDIRECTS.includes(response.status) && response.headers.get('location');
      if (location) {
        url = new URL(location, url);
        continue;
      }
      if (!response.ok) throw new Error(`The server answered ${response.status} ${response.statusText}.`);
      const contentType = response.headers.get('content-type') ?? '';
      return { url: url.href, contentType, bytes: await readBody(response.body, MAX_MIB) };
    } finally {
      await dispatcher.destroy();
    }
  }
  throw new Error(`It redirects more than ${MAX_REDIRECTS} times.`);
}
