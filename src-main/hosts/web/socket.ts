import type { WebSocket } from 'ws';
import { parseJson } from '../../domain/attempt';
import { type SocketMessage, SocketRequest, type Transport } from '../../protocol/api';

/** A page that sends commands and does not read their results is dropped at this backlog. It catches up when it connects again. */
const MAX_BACKLOG_BYTES = 256 * 1024 * 1024;
const POLICY_VIOLATION = 1008;

/** Offers the API on one WebSocket until it closes. */
export function serveSocket(socket: WebSocket, transport: Transport): void {
  const send = (message: SocketMessage, sent?: (error?: Error) => void): void => {
    if (socket.bufferedAmount > MAX_BACKLOG_BYTES) socket.terminate();
    else socket.send(JSON.stringify(message), sent);
  };
  const unsubscribe = transport.subscribe((notice) => new Promise((sent) => send({ notice }, sent)));
  socket.once('close', unsubscribe);
  // After a frame that is too large or malformed, the library has already closed the socket with the reason.
  socket.on('error', () => {});
  socket.on('message', async (data) => {
    const request = SocketRequest.safeParse(parseJson(data.toString())).data;
    if (!request) return socket.close(POLICY_VIOLATION, 'Send JSON with id, name and input.');
    send({ id: request.id, result: await transport.invoke(request.name, request.input) });
  });
}
