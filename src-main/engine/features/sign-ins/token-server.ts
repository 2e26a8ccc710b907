import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { type IncomingMessage, type ServerResponse, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { resultOf } from '../../../domain/problem';
import type { TokenSource } from '../../../skills/mcp/token-source';
import type { Tokens } from './tokens';

/** Hands access tokens to this engine's processes, on loopback. Each key is good for one server's. */
export class TokenServer {
  private readonly server = createServer(
    (request, response) => void this.serve(request, response).catch(() => response.destroy()),
  );
  private readonly keys = new Map<string, string>();
  private opening?: Promise<unknown>;

  constructor(private readonly tokens: Tokens) {}

  get isOpen(): boolean {
    return this.server.listening;
  }

  async open(): Promise<void> {
    await (this.opening ??= once(this.server.listen(0, '127.0.0.1').unref(), 'listening'));
  }

  sourceFor(url: string): TokenSource | undefined {
    if (!this.isOpen) return undefined;
    const key = this.keys.get(url) ?? randomBytes(24).toString('base64url');
    this.keys.set(url, key);
    return { port: (this.server.address() as AddressInfo).port, key };
  }

  /** A connection that was made under an earlier sign-in gets no more tokens. */
  revoke(url: string): void {
    this.keys.delete(url);
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [url] = [...this.keys].find(([, key]) => request.headers.authorization === `Bearer ${key}`) ?? [];
    const result = await resultOf(async () =>
      url === undefined ? null : this.tokens.tokenFor(url, await text(request)),
    );
    response.writeHead(url === undefined ? 401 : 200, { Connection: 'close' }).end(JSON.stringify(result));
  }
}
