import { once } from 'node:events';
import { type RequestListener, createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import type { ResolvedModel } from '../../protocol/team/model';
import { send } from './send';

async function listen(answer: RequestListener): Promise<string> {
  const server = createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as any).port}`;
}

const echo: RequestListener = async (request, response) =>
  response.end(JSON.stringify({ key: request.headers.authorization, body: await text(request) }));

test('a redirect is followed with the body, and the key stays with its own server', async () => {
  const other = await listen(echo);
  const own = await listen((request, response) => {
    if (request.url === '/echo') return echo(request, response);
    response.writeHead(307, { location: request.url === '/near' ? '/echo' : other }).end();
  });
  const post = async (path: string) =>
    (await send({ api_key: 'k' } as ResolvedModel, own + path, { method: 'POST', body: 'hi' })).body.json();
  expect(await post('/near')).toEqual({ key: 'Bearer k', body: 'hi' });
  expect(await post('/far')).toEqual({ body: 'hi' });
});

test('a request names its client', async () => {
  const url = await listen((request, response) => response.end(request.headers['user-agent']));
  expect(await (await send({} as ResolvedModel, url, {})).body.text()).toBe('Muster');
});
