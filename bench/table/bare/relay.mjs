// A ZeroMQ relay that reads, checks and stores nothing, and the processes in a ring around it.
import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { Dealer, Router } from 'zeromq';

/** @param {number} size */
async function relay(size) {
  const router = new Router({ sendTimeout: 0 });
  await router.bind('tcp://127.0.0.1:*');
  const ring = Array.from({ length: size }, (_, at) =>
    fork(import.meta.filename, [router.lastEndpoint, `a${at}`, `a${(at + 1) % size}`]),
  );
  const askAll = (count) => Promise.all(ring.map((child) => (child.send(count), once(child, 'message'))));
  const connected = Promise.all(ring.map((child) => once(child, 'message')));
  process.on('message', async (count) => {
    await connected;
    const began = performance.now();
    await askAll(count);
    process.send(performance.now() - began);
  });
  for await (const [from, to, body] of router) await router.send([to, from, body]);
}

/** @type {(endpoint: string, id: string, next: string) => Promise<void>} */
async function member(endpoint, id, next) {
  const dealer = new Dealer({ routingId: id, sendTimeout: 0 });
  dealer.connect(endpoint);
  const send = (receiver_id, performative, content, in_reply_to) => {
    const message_id = randomUUID();
    const envelope = {
      protocol_version: '1.0',
      message_id,
      conversation_id: message_id,
      sender_id: id,
      receiver_id,
    };
    const message = { ...envelope, performative, content, in_reply_to, timestamp: new Date().toISOString() };
    return dealer.send([receiver_id, JSON.stringify(message)]);
  };
  // A message to itself comes back once the relay knows it.
  await send(id, 'INFORM', {});
  await dealer.receive();
  process.send('connected');

  let left = 0;
  const askNext = () => (left-- > 0 ? send(next, 'QUERY_REF', { query: 'status' }) : process.send('done'));
  process.on('message', (count) => ((left = count), askNext()));
  for await (const [, body] of dealer) {
    const { performative, sender_id, message_id } = JSON.parse(body);
    await (performative === 'INFORM'
      ? askNext()
      : send(sender_id, 'INFORM', { result: 'online' }, message_id));
  }
}

process.on('disconnect', () => process.exit());
const args = process.argv.slice(2);
await (args.length === 1 ? relay(Number(args[0])) : member(...args));
