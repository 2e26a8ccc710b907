import type { RawData, WebSocket } from 'ws';
import { type SocketMessage, SocketRequest, type Transport } from '../../protocol/api';
import { NoticeValve } from '../notice-valve';

/** A page that sends commands and does not read their results is dropped at this backlog. It catches up when it connects again. */
const MAX_BACKLOG_BYTES = 256 * 1024 * 1024;
const POLICY_VIOLATION = 1008;

function parseRequest(data: RawData): SocketRequest | undefined {
  try {
    return SocketRequest.parse(JSON.parse(data.toString()));
  } catch {
    return undefined;
  }
}

/** Offers the API on one WebSocket until it closes. */
export function serveSocket(socket: WebSocket, transport: Transport): void {
  const send = (message: SocketMessage, sent?: () => void): void => {
    if (socket.bufferedAmount > MAX_BACKLOG_BYTES) socket.terminate();
    else socket.send(JSON.stringify(message), sent);
  };
  const valve = new NoticeValve((notice) => send({ notice }, () => valve.taken()));
  socket.once(
    'close',
    transport.subscribe((notice) => valve.offer(notice)),
  );
  // After a frame that is too large or malformed, the library has already closed the socket with the reason.
  socket.on('error', () => {});
  socket.on('message', async (data) => {
    const request = parseRequest(data);
    if (!request) return socket.close(POLICY_VIOLATION, 'Send JSON with id, name and input.');
    send({ id: request.id, result: await transport.invoke(request.name, request.input) });
  });
}
