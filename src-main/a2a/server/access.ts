// Decides who may use a listener. Nothing is read of a request's body until its caller is known.
import type { IncomingMessage } from 'node:http';
import { below, isLoopback, webAddress } from '../../domain/addresses';
import { toProblem } from '../../domain/problem';
import { type Listen, OUTSIDE_MAX } from '../../protocol/frames/outside';
import { type Bearer, type Keyring, checkBearer } from '../keys';

const MINUTE_MS = 60_000;
const HOST = /^(\[[\da-f:.]+\]|[\w.-]+)(:\d{1,5})?$/i;

/** A refusal that has its own HTTP status. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export class AccessControl {
  private readonly counts = new Map<string, number>();
  private countedSince = 0;
  private readonly publicBase?: string;

  constructor(
    private readonly listen: Listen & { host: string },
    private readonly keyring: Keyring,
  ) {
    this.publicBase = listen.url && below(webAddress(listen.url), '');
  }

  /**
   * The addresses under which the caller may know this server, the one for cards first. The check of `Host` stops DNS
   * rebinding, and that of `Origin` stops web pages.
   */
  basesOf({ headers: { host = '', origin } }: Pick<IncomingMessage, 'headers'>): [string, ...string[]] {
    if (origin !== undefined) throw new Refusal(403, 'Web pages may not call this agent.');
    const direct = HOST.test(host) && URL.canParse(`http://${host}`) ? new URL(`http://${host}`) : undefined;
    const isPublic = this.publicBase !== undefined && new URL(this.publicBase).host === host.toLowerCase();
    if (!direct || (isLoopback(this.listen.host) && !isLoopback(direct.hostname) && !isPublic))
      throw new Refusal(403, 'This agent does not answer under that name.');
    return this.publicBase ? [this.publicBase, direct.origin] : [direct.origin];
  }

  async admit(request: Pick<IncomingMessage, 'headers' | 'method'>, path: string): Promise<Bearer> {
    const [, credential] = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '') ?? [];
    if (!credential) throw new Refusal(401, 'An access key is required, as a bearer token.');
    const urls = this.basesOf(request).map((base) => base + path);
    return checkBearer(credential, { method: request.method ?? '', urls }, this.keyring).catch(
      (error: unknown) => {
        const { code, message } = toProblem(error);
        throw code === 'not_permitted' ? new Refusal(401, message) : error;
      },
    );
  }

  /** Counts a request of one key, or of those who show none. */
  count(who: string, now = Date.now()): void {
    if (Math.abs(now - this.countedSince) >= MINUTE_MS) {
      this.counts.clear();
      this.countedSince = now;
    }
    const count = (this.counts.get(who) ?? 0) + 1;
    this.counts.set(who, count);
    if (count > OUTSIDE_MAX.requestsPerMinute)
      throw new Refusal(429, `At most ${OUTSIDE_MAX.requestsPerMinute} requests a minute are taken.`);
  }
}
