import { randomBytes } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { isSameSecret } from '../loopback';

interface Refusal {
  status: 401 | 403;
  reason: string;
}

/** Decides who may use the server on one port: only a browser that has shown the token, from Muster's own page. */
export class BrowserAccess {
  readonly token = randomBytes(24).toString('base64url');
  private readonly cookie: string;
  private readonly hosts: string[];

  constructor(port: number) {
    // A browser shares cookies among a host's ports, so each server needs a name of its own.
    this.cookie = `muster_${port}=${randomBytes(24).toString('base64url')}`;
    this.hosts = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${port}`).host);
  }

  /** The `Set-Cookie` value that this token earns, if it is the right one. */
  redeem(token: string): string | undefined {
    return isSameSecret(token, this.token) ? `${this.cookie}; Path=/; HttpOnly; SameSite=Strict` : undefined;
  }

  /** The check of `Host` stops DNS rebinding, and that of `Origin` stops pages on other sites and ports. */
  checkSource({ host, origin }: IncomingHttpHeaders): Refusal | undefined {
    if (!this.hosts.includes(host ?? '')) return { status: 403, reason: 'Muster answers only at 127.0.0.1.' };
    if (origin === undefined || origin === `http://${host}`) return undefined;
    return { status: 403, reason: 'Other pages may not use Muster.' };
  }

  checkCookie({ cookie = '' }: IncomingHttpHeaders): Refusal | undefined {
    if (cookie.split(';').some((one) => isSameSecret(one.trim(), this.cookie))) return undefined;
    return { status: 401, reason: 'Open the whole address that "muster serve" printed, with its token.' };
  }

  /** A browser always names the page that opens a WebSocket. */
  checkSocket(headers: IncomingHttpHeaders): Refusal | undefined {
    return this.checkSource({ ...headers, origin: headers.origin ?? 'null' }) ?? this.checkCookie(headers);
  }
}
