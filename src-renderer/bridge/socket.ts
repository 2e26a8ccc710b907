import { problem } from '@domain/problem';
import type { Notice, SocketMessage, SocketRequest, Transport } from '@protocol/api';
import { Requests } from '@rpc/requests';

const RETRY_MS = 1000;

const DROPPED = problem('internal', 'The connection to Muster was lost.', {
  retryable: true,
  hint: 'Check that "muster serve" is still running.',
});

/** The API over a WebSocket that reconnects. A command that meets a dead connection fails, and is not repeated. */
export function socketTransport(url: string, onStatus: (connected: boolean) => void): Transport {
  const listeners = new Set<(notice: Notice) => void>();
  const requests = new Requests();
  let socket: WebSocket;

  function connect(): void {
    socket = new WebSocket(url);
    socket.addEventListener('open', () => onStatus(true));
    socket.addEventListener('message', ({ data }: MessageEvent<string>) => {
      const message: SocketMessage = JSON.parse(data);
      if ('notice' in message) return listeners.forEach((listener) => listener(message.notice));
      requests.settle(message.id, message.result);
    });
    socket.addEventListener('close', () => {
      requests.failOpen(DROPPED);
      onStatus(false);
      setTimeout(connect, RETRY_MS);
    });
  }
  connect();

  return {
    async invoke(name, input) {
      if (socket.readyState > WebSocket.OPEN) return { ok: false, problem: DROPPED };
      return requests.send((id) => {
        const send = (): void => socket.send(JSON.stringify({ id, name, input } satisfies SocketRequest));
        if (socket.readyState === WebSocket.OPEN) send();
        else socket.addEventListener('open', send);
      });
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
