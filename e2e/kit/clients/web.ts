// The API of `muster serve`, over the socket that the page uses.
import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { apiOver } from '../../../src-main/domain/api';
import type { Notice } from '../../../src-main/protocol/api';
import type { CliDriver } from '../cli-driver';

export const ADDRESS = /^(http:\/\/127\.0\.0\.1:\d+\/\?token=\S+)\n/;

/** Starts `muster serve`, and swaps its token for the cookie, as a browser does. */
export async function serve({ start }: CliDriver) {
  const server = start('serve');
  const url = new URL(await server.shows('stdout', ADDRESS));
  const welcome = await fetch(url, { redirect: 'manual' });
  return { ...server, url, welcome, cookie: welcome.headers.get('set-cookie')!.split(';')[0] };
}

export type Server = Awaited<ReturnType<typeof serve>>;

export async function openSocket({ url, cookie }: Server, headers: object = { cookie, origin: url.origin }) {
  const socket = new WebSocket(`ws://${url.host}/api`, { headers: { ...headers } });
  await once(socket, 'open');
  socket.on('error', () => socket.terminate());
  onTestFinished(() => socket.terminate());
  return socket;
}

export async function connect(server: Server) {
  const socket = await openSocket(server);
  const notices: Notice[] = [];
  const listeners = new Set([(notice: Notice) => void notices.push(notice)]);
  const waiting: ((result: any) => void)[] = [];
  socket.on('message', (data) => {
    const { id, result, notice } = JSON.parse(String(data));
    if (notice) for (const listener of listeners) listener(notice);
    else waiting[id](result);
  });
  const invoke = (name: string, input: unknown) =>
    new Promise<any>((resolve) =>
      socket.send(JSON.stringify({ id: waiting.push(resolve) - 1, name, input })),
    );
  const subscribe = (listener: (notice: Notice) => undefined) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };
  return { call: apiOver({ invoke, subscribe }).call, invoke, subscribe, notices };
}
