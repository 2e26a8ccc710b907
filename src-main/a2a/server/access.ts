// Decides who may use a listener. Nothing is read of a request's body until its caller is known.
import type { IncomingMessage } from 'node:http';
import { toProblem } from '../../domain/problem';
import { type Listen, OUTSIDE_MAX } from '../../protocol/frames/outside';
import { RateLimit, Refusal, bearerOf, originOfHost, publicBaseOf } from '../../rpc/http-listener';
import { type Bearer, type Keyring, checkBearer } from '../keys';

export class AccessControl extends RateLimit {
  private readonly publicBase?: string;

  constructor(
    private readonly listen: Listen,
    private readonly keyring: Keyring,
  ) {
    super(OUTSIDE_MAX.requestsPerMinute);
    this.publicBase = publicBaseOf(listen);
  }

  /**
   * The addresses under which the caller may know this server, the one for cards first. The check of `Host` stops DNS
   * rebinding, and that of `Origin` stops web pages.
   */
  basesOf({ headers: { host = '', origin } }: Pick<IncomingMessage, 'headers'>): [string, ...string[]] {
    if (origin !== undefined) throw new Refusal(403, 'Web pages may not call this agent.');
    const direct = originOfHost(this.listen, host);
    if (!direct) throw new Refusal(403, 'This agent does not answer under that name.');
    return this.publicBase ? [this.publicBase, direct] : [direct];
  }

  async admit(request: Pick<IncomingMessage, 'headers' | 'method'>, path: string): Promise<Bearer> {
    const credential = bearerOf(request.headers.authorization);
    if (!credential) throw new Refusal(401, 'An access key is required, as a bearer token.');
    const urls = this.basesOf(request).map((base) => base + path);
    return checkBearer(credential, { method: request.method ?? '', urls }, this.keyring).catch(
      (error: unknown) => {
        const { code, message } = toProblem(error);
        throw code === 'not_permitted' ? new Refusal(401, message) : error;
      },
    );
  }
}
