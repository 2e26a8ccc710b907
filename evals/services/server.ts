// An item's outside world, on loopback: its articles and its tools.
import { once } from 'node:events';
import { type IncomingMessage, type ServerResponse, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { Call, Fields, Item } from '../item';
import { answerApi, pageOf } from './encyclopedia';

export interface Listening {
  url: string;
  close(): void;
}

export async function listen(
  handle: (request: IncomingMessage, response: ServerResponse) => Promise<unknown>,
): Promise<Listening> {
  const server = createServer((request, response) => {
    handle(request, response).catch((error: unknown) => {
      if (!response.headersSent) response.writeHead(500);
      response.end(String(error));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

export async function serveItem({
  articles = [],
  tools = [],
}: Item): Promise<Listening & { firstCall: Promise<Call> }> {
  let called: (call: Call) => void;
  const firstCall = new Promise<Call>((resolve) => (called = resolve));
  const server = await listen(async (request, response) => {
    const send = (value: unknown): unknown =>
      response.setHeader('content-type', 'application/json').end(JSON.stringify(value));
    // It is also named as the proxy, where it refuses everything.
    if (!request.url?.startsWith('/')) return response.writeHead(403).end();
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
    if (pathname === '/w/api.php') return send(answerApi(articles, searchParams));
    if (pathname === '/tools') return send(tools);
    if (pathname === '/call') {
      const call = (await json(request)) as { name: string; arguments?: Fields };
      const answer = tools.find(({ name }) => name === call.name)?.answer;
      if (!answer) return called({ name: call.name, arguments: call.arguments ?? {} });
      try {
        return send({ text: answer(call.arguments ?? {}), failed: false });
      } catch (error) {
        return send({ text: (error as Error).message, failed: true });
      }
    }
    const page = pageOf(articles, decodeURIComponent(pathname));
    return response.writeHead(page ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' }).end(page);
  });
  return { ...server, firstCall };
}
