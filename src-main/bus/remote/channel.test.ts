import fc from 'fast-check';
import { expect, test } from 'vitest';
import { curveKeyPair } from 'zeromq';
import { MAX } from '../../protocol/limits';
import { Channel } from './channel';
import { decodeInvitation, encodeInvitation, keyPairOf } from './keys';

function end() {
  const wire: string[] = [];
  const got: unknown[] = [];
  const channel = new Channel(
    (packet) => wire.push(packet),
    (frame) => got.push(frame),
  );
  return { wire, got, channel, sent: [] as number[] };
}

test('each frame arrives once and in order, whatever is lost or repeated on the way', () => {
  const action = fc.tuple(fc.boolean(), fc.constantFrom('send', 'beat', 'pass', 'lose', 'repeat', 'cut'));
  const property = fc.property(fc.array(action, { maxLength: 200, size: 'max' }), (actions) => {
    const [a, b] = [end(), end()];
    for (const [at, [fromA, what]] of actions.entries()) {
      const [from, to] = fromA ? [a, b] : [b, a];
      if (what === 'send') {
        from.sent.push(at);
        from.channel.send(at);
      } else if (what === 'beat') from.channel.beat();
      else if (what === 'cut') from.wire.length = 0;
      else {
        const packet = what === 'repeat' ? from.wire[0] : from.wire.shift();
        if (packet && what !== 'lose') to.channel.receive(JSON.parse(packet));
      }
    }
    for (let round = 0; round < 5; round++) {
      for (const [from, to] of [
        [a, b],
        [b, a],
      ]) {
        from.channel.beat();
        for (const packet of from.wire.splice(0)) to.channel.receive(JSON.parse(packet));
      }
    }
    expect([b.got, a.got]).toEqual([a.sent, b.sent]);
    expect([a.channel.backlog, b.channel.backlog]).toEqual([0, 0]);
  });
  fc.assert(property, { seed: 8, numRuns: 300 });
});

test('a slow link is not sent the same frame twice', () => {
  const [a, b] = [end(), end()];
  a.channel.send('large');
  for (let beat = 0; beat < 20; beat++) {
    a.channel.beat();
    b.channel.beat();
    a.channel.receive(JSON.parse(b.wire.shift()!));
  }
  expect(a.wire.filter((packet) => packet.includes('large'))).toHaveLength(1);
});

test('an oversized frame is refused by its sender, and the next one gets through', () => {
  const [a, b] = [end(), end()];
  expect(() => a.channel.send('x'.repeat(MAX.frameBytes))).toThrow(/over the limit/);
  a.channel.send('small');
  b.channel.receive(JSON.parse(a.wire[0]));
  expect(b.got).toEqual(['small']);
});

test('a public key follows from its secret key, as in ZeroMQ', () => {
  for (let count = 0; count < 50; count++) {
    const keys = curveKeyPair();
    expect(keyPairOf(keys.secretKey)).toEqual(keys);
  }
});

test('an invitation survives wrapping and quotes, and a part of one is refused', () => {
  const { publicKey, secretKey } = curveKeyPair();
  const keys = { server_key: publicKey, secret_key: secretKey };
  const invitation = {
    host: '::1',
    port: 7700,
    ...keys,
    agent_id: 'bäcker',
    team: 'A "team"',
    expires_at: 1,
  };
  const text = encodeInvitation(invitation);
  expect(text).toMatch(/^[\w-]+$/);
  expect(decodeInvitation(`\ufeff“${text.replace(/.{70}/g, '$&\r\n')}” `)).toEqual(invitation);
  for (const broken of ['', 'hello', text.slice(0, -20), text.slice(10)])
    expect(() => decodeInvitation(broken)).toThrow('not a whole invitation');
  expect(() => decodeInvitation(text.replace('muster1', 'muster2'))).toThrow('newer Muster');
});
