import { once } from 'node:events';
import { type IncomingMessage, STATUS_CODES, type ServerResponse, createServer } from 'node:http';
import sirv from 'sirv';
import { WebSocketServer } from 'ws';
import type { Transport } from '../../protocol/api';
import { MAX } from '../../protocol/limits';
import { listenOnLoopback } from '../loopback';
import { PAGE_HEADERS } from '../page';
import { BrowserAccess } from './access';
import { serveSocket } from './socket';

interface WebHost {
  /** Holds the token. */
  url: string;
  close(): Promise<void>;
}

function sendText(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(`${text}\n`);
}

/** Serves the UI in `pageFolder`, and the API, on loopback. Port 0 takes a free one. */
export async function startWebHost(
  transport: Transport,
  pageFolder: string,
  wantedPort: number,
): Promise<WebHost> {
  // In `dev` mode files are looked up at each request, so a new build under a running server does no harm.
  const files = sirv(pageFolder, { dev: true, etag: true });
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX.frameBytes });
  const server = createServer();
  const hint = 'Choose another with --port, or leave it out for a free one.';
  const port = await listenOnLoopback(server, wantedPort, hint);
  const access = new BrowserAccess(port);

  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    for (const [name, value] of Object.entries(PAGE_HEADERS)) response.setHeader(name, value);
    const foreign = access.checkSource(request.headers);
    if (foreign) return sendText(response, foreign.status, foreign.reason);
    const cookie = access.redeem(new URLSearchParams(request.url?.split('?')[1]).get('token') ?? '');
    if (cookie) return void response.writeHead(303, { 'Set-Cookie': cookie, Location: '/' }).end();
    const unknown = access.checkCookie(request.headers);
    if (unknown) return sendText(response, unknown.status, unknown.reason);
    if (request.method !== 'GET' && request.method !== 'HEAD') return sendText(response, 405, 'Use GET.');
    // Muster's files are small, and the library throws on a range that runs backwards.
    delete request.headers.range;
    files(request, response, () => sendText(response, 404, 'Not found.'));
  });

  server.on('upgrade', (request, socket, head) => {
    const status = access.checkSocket(request.headers)?.status ?? (request.url === '/api' ? undefined : 404);
    if (!status)
      return sockets.handleUpgrade(request, socket, head, (client) => serveSocket(client, transport));
    socket.on('error', () => socket.destroy());
    socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () =>
      socket.destroy(),
    );
  });

  return {
    url: `http://127.0.0.1:${port}/?token=${access.token}`,
    async close() {
      for (const client of sockets.clients) client.terminate();
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
