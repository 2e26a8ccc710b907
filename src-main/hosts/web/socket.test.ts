import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { Notices } from '../../engine/notices';
import { MAX } from '../../protocol/limits';
import { serveSocket } from './socket';

test('little waits for a page that has stopped reading, and it catches up when it reads again', async () => {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const page = new WebSocket(`ws://127.0.0.1:${(server.address() as AddressInfo).port}`);
  onTestFinished(() => (page.terminate(), server.close()));
  const [[socket]] = await Promise.all([once(server, 'connection'), once(page, 'open')]);
  const notices = new Notices(() => undefined);
  serveSocket(socket, { invoke: () => new Promise(() => {}), subscribe: (one) => notices.subscribe(one) });
  const offsets: number[] = [];
  page.on('message', (data) => offsets.push(JSON.parse(String(data)).notice.deltas[0].offset)).pause();

  const text = 'x'.repeat(100_000);
  for (let offset = 0; offset < 2000; offset++) {
    notices.delta({ run_id: 'r', task_id: 't', step_id: 's', channel: 'text', offset, text });
    notices.flush();
    await new Promise(setImmediate);
  }
  expect(socket.bufferedAmount).toBeLessThan((MAX.noticesUnderWay + 1) * text.length);
  page.resume();
  await expect.poll(() => offsets.at(-1)).toBe(1999);
});
