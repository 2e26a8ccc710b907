import { problem } from '@domain/problem';
import type { Notice, SocketMessage, SocketRequest, Transport } from '@protocol/api';
import type { Result } from '@protocol/problem';

const RETRY_MS = 1000;

const DROPPED: Result<never> = {
  ok: false,
  problem: problem('internal', 'The connection to Muster was lost.', {
    retryable: true,
    hint: 'Check that "muster serve" is still running.',
  }),
};

/** The API over a WebSocket that reconnects. A command that meets a dead connection fails, and is not repeated. */
export function socketTransport(url: string, onStatus: (connected: boolean) => void): Transport {
  const listeners = new Set<(notice: Notice) => void>();
  const waiting = new Map<number, (result: Result<unknown>) => void>();
  let socket: WebSocket;
  let lastId = 0;

  function connect(): void {
    socket = new WebSocket(url);
    socket.addEventListener('open', () => onStatus(true));
    socket.addEventListener('message', ({ data }: MessageEvent<string>) => {
      const message: SocketMessage = JSON.parse(data);
      if ('notice' in message) return listeners.forEach((listener) => listener(message.notice));
      waiting.get(message.id)?.(message.result);
      waiting.delete(message.id);
    });
    socket.addEventListener('close', () => {
      for (const settle of waiting.values()) settle(DROPPED);
      waiting.clear();
      onStatus(false);
      setTimeout(connect, RETRY_MS);
    });
  }
  connect();

  return {
    invoke: (name, input) =>
      new Promise((resolve) => {
        if (socket.readyState > WebSocket.OPEN) return resolve(DROPPED);
        const request: SocketRequest = { id: ++lastId, name, input };
        const send = (): void => socket.send(JSON.stringify(request));
        waiting.set(request.id, resolve);
        if (socket.readyState === WebSocket.OPEN) send();
        else socket.addEventListener('open', send);
      }),
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
