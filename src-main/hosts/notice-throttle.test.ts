import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import type { Notice } from '../protocol/api';
import { MAX } from '../protocol/limits';
import { NoticeThrottle } from './notice-throttle';
import { serveSocket } from './web/socket';

const deleted = (number: number): Notice => ({ type: 'run_deleted', run_id: String(number) });

test('a view that is behind gets the latest of each subject, and only so many subjects', () => {
  const sent: Notice[] = [];
  const throttle = new NoticeThrottle((notice) => sent.push(notice));
  for (let number = 0; number < 10_000; number++) {
    throttle.offer(deleted(number));
    throttle.offer({ type: 'team', path: 'a', revision: String(number) });
  }
  expect(sent.splice(0)).toHaveLength(MAX.noticesUnderWay);
  throttle.reopen();
  expect(sent).toHaveLength(MAX.noticesUnderWay);
  for (let count = 0; count < 10_000; count++) throttle.taken();
  expect(sent).toHaveLength(MAX.heldNotices);
  expect(sent.slice(-2)).toEqual([deleted(9999), { type: 'team', path: 'a', revision: '9999' }]);
});

test('little waits for a page that has stopped reading, and it catches up when it reads again', async () => {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const page = new WebSocket(`ws://127.0.0.1:${(server.address() as AddressInfo).port}`);
  onTestFinished(() => (page.terminate(), server.close()));
  const [[socket]] = await Promise.all([once(server, 'connection'), once(page, 'open')]);
  let tell!: (notice: Notice) => void;
  serveSocket(socket, { invoke: () => new Promise(() => {}), subscribe: (one) => ((tell = one), () => {}) });
  const offsets: number[] = [];
  page.on('message', (data) => offsets.push(JSON.parse(String(data)).notice.deltas[0].offset)).pause();

  const text = 'x'.repeat(100_000);
  for (let offset = 0; offset < 2000; offset++) {
    tell({
      type: 'deltas',
      deltas: [{ run_id: 'r', task_id: 't', step_id: 's', channel: 'text', offset, text }],
    });
    await new Promise(setImmediate);
  }
  expect(socket.bufferedAmount).toBeLessThan((MAX.noticesUnderWay + 1) * text.length);
  page.resume();
  await expect.poll(() => offsets.at(-1)).toBe(1999);
});
