import { request as forward } from 'node:http';
import { onTestFinished } from 'vitest';
import { setEnv } from '../temporary';
import { listen } from './loopback';

/**
 * A proxy that wants a password, named in the environment until the test ends. Whatever host it is asked for, it passes
 * plain requests to `target`, and refuses tunnels. Gives the list of what it was asked.
 */
export async function useProxy(target: string): Promise<string[]> {
  const asked: string[] = [];
  const { server, port, close } = await listen((request, response) => {
    const { method, url = '', headers } = request;
    if (headers['proxy-authorization'] !== `Basic ${btoa('me:hush')}`)
      return void response.writeHead(407).end();
    asked.push(`${method} ${url}`);
    const { pathname, search } = new URL(url);
    const onward = forward(target + pathname + search, { method, headers }, (reply) => {
      response.writeHead(reply.statusCode!, reply.headers).flushHeaders();
      reply.on('error', () => response.destroy()).pipe(response);
    });
    request.pipe(onward.on('error', () => response.destroy()));
  });
  server.on('connect', ({ url }, socket) => {
    asked.push(`CONNECT ${url}`);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  const address = `me:hush@127.0.0.1:${port}`;
  for (const [name, value] of Object.entries({
    http_proxy: address,
    https_proxy: `http://${address}`,
    no_proxy: '',
  })) {
    setEnv(name, value);
    setEnv(name.toUpperCase(), value);
  }
  onTestFinished(() => void close());
  return asked;
}
