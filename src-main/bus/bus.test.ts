import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Dealer } from 'zeromq';
import { MAX } from '../protocol/limits';
import { decodeAgentFrame, encodeAgentFrame } from './frames';
import { Hub, Link, Outbox, framesIn } from './local';

const log = (text: string) => ({ type: 'log', level: 'info', text }) as const;

const STEP = { run_id: '', task_id: '', step_id: '', channel: 'text' } as const;

async function connect() {
  const hub = await Hub.open();
  const atHub: any[] = [];
  const atAgent: any[] = [];
  const peer = hub.admit((frame) => atHub.push(frame.ok ? frame.value : frame.problem));
  const link = new Link({ endpoint: hub.endpoint, key: peer.key });
  void link.listen({ drop: (frame) => atAgent.push(frame) });
  onTestFinished(() => {
    link.close();
    peer.revoke();
    hub.close();
  });
  return { hub, peer, link, atHub, atAgent };
}

test('thousands of overlapping sends, each way, all arrive in order', async () => {
  const { peer, link, atHub, atAgent } = await connect();
  const texts = Array.from({ length: 10_000 }, (_, at) => `${at} ${'x'.repeat(500)}`);
  for (const text of texts) {
    link.send({ type: 'delta', delta: { ...STEP, offset: 0, text } });
    peer.send({ type: 'drop', run_id: '', task_id: text });
  }
  await expect.poll(() => [atHub.length, atAgent.length]).toEqual([texts.length, texts.length]);
  expect(atHub.map(({ delta }) => delta.text)).toEqual(texts);
  expect(atAgent.map(({ task_id }) => task_id)).toEqual(texts);
});

test('log lines give way while the engine is behind, and other frames do not', async () => {
  const { link, atHub } = await connect();
  const line = 'x'.repeat(MAX.logLineChars);
  for (let count = 0; count < 10_000; count++) link.send(log(line));
  link.send({ type: 'heartbeat' });
  await expect.poll(() => atHub.at(-1)).toEqual({ type: 'heartbeat' });
  expect(atHub.length * line.length).toBeLessThan(2 * MAX.logBacklogBytes);
  link.send(log('caught up'));
  await expect.poll(() => atHub.at(-1)).toEqual(log('caught up'));
});

test('a peer that floods holds up nobody else', async () => {
  const { hub, link, atHub } = await connect();
  const FLOOD = 20_000;
  let heardAfter = Infinity;
  const admitted = hub.admit(
    (frame) => void (heardAfter = frame.ok && frame.value.type === 'log' ? atHub.length : -1),
  );
  const other = new Link({ endpoint: hub.endpoint, key: admitted.key });
  onTestFinished(() => (other.close(), admitted.revoke()));
  other.send({ type: 'heartbeat' });
  await expect.poll(() => heardAfter).toBe(-1);
  for (let count = 0; count < FLOOD; count++) link.send({ type: 'heartbeat' });
  other.send(log('Me too.'));
  await expect.poll(() => atHub.length).toBe(FLOOD);
  await expect.poll(() => heardAfter).toBeGreaterThan(-1);
  expect(heardAfter).toBeLessThan(FLOOD);
});

test('a peer that never connects holds up nobody else', async () => {
  const { hub, peer, atAgent } = await connect();
  const absent = hub.admit(() => undefined);
  onTestFinished(() => absent.revoke());
  for (let count = 0; count < 5000; count++) absent.send({ type: 'drop', run_id: '', task_id: '' });
  peer.send({ type: 'drop', run_id: '', task_id: 'through' });
  await expect.poll(() => atAgent).toHaveLength(1);
});

test('a socket without a key, or with a revoked one, is not heard', async () => {
  const { hub, link, atHub } = await connect();
  const heard: unknown[] = [];
  const revoked = hub.admit((frame) => heard.push(frame));
  revoked.revoke();
  for (const routingId of ['pm', revoked.key]) {
    // With `immediate`, a send resolves only once the connection is up.
    const stranger = new Dealer({ routingId, immediate: true, linger: 0 });
    onTestFinished(() => stranger.close());
    stranger.connect(hub.endpoint);
    await stranger.send(JSON.stringify(log('let me in')));
  }
  for (let count = 0; count < 200; count++) link.send(log('mine'));
  await expect.poll(() => atHub).toHaveLength(200);
  expect([heard, new Set(atHub.map(({ text }) => text))]).toEqual([[], new Set(['mine'])]);
});

test('a frame that is too large or too deep is refused before it is sent, and the link lives on', async () => {
  const { link, atHub } = await connect();
  expect(() => link.send(log('x'.repeat(MAX.frameBytes)))).toThrow(/over the limit/);
  const deep = JSON.parse('['.repeat(100) + ']'.repeat(100));
  expect(() => link.call({ run_id: '', task_id: '', name: 'accept', input: deep })).toThrow(/64 levels/);
  link.send(log('still here'));
  await expect.poll(() => atHub).toEqual([log('still here')]);
});

test('any bytes decode to a frame or a problem, and a frame survives the trip', () => {
  expect(decodeAgentFrame('['.repeat(200_000) + ']'.repeat(200_000)).ok).toBe(false);
  const bytes = fc.oneof(
    fc.uint8Array(),
    fc.json().map((text) => Buffer.from(text)),
  );
  fc.assert(
    fc.property(bytes, (given) => !decodeAgentFrame(Buffer.from(given).toString()).ok),
    { seed: 1 },
  );
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => {
      expect(decodeAgentFrame(encodeAgentFrame(log(text)))).toEqual({ ok: true, value: log(text) });
    }),
    { seed: 1 },
  );
});

test('frames that are pushed together share a message, up to a size, and come apart as they were', async () => {
  const messages: string[] = [];
  const outbox = new Outbox(async (message) => void messages.push(message));
  const frames = ['a\nb', 'c', 'x'.repeat(100_000), 'd'].map((text) => JSON.stringify(log(text)));
  for (const frame of frames) outbox.push(frame);
  await expect.poll(() => outbox.backlog).toBe(0);
  expect(messages.map((message) => framesIn(Buffer.from(message)))).toEqual([
    frames.slice(0, 2),
    [frames[2]],
    [frames[3]],
  ]);
});
