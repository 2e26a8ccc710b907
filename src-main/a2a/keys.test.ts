import fc from 'fast-check';
import { expect, test } from 'vitest';
import { webAddress } from '../domain/addresses';
import { endpointOf } from './card';
import { type Keyring, checkBearer, issueToken, newKey, publicHalfOf } from './keys';
import { AccessControl } from './server/access';

const NOW = 1_800_000_000_000;
const PURPOSE = { method: 'POST', url: 'https://legal.test/agents/lawyer/rpc', digest: 'd' };
const REQUEST = { method: 'POST', urls: [PURPOSE.url] };

function keyringOf(key: string): Keyring {
  const { key_id, public_key } = publicHalfOf(key);
  const spent = new Set<string>();
  return {
    find: (id) => (id === key_id ? { name: 'Acme', public_key } : undefined),
    spend: (id) => !spent.has(id) && Boolean(spent.add(id)),
  };
}

test('a token is good once, for its own address and method, for a minute', async () => {
  const key = newKey();
  const keyring = keyringOf(key);
  const check = async (token: string, request = REQUEST, seconds = 0) =>
    checkBearer(token, request, keyring, NOW + seconds * 1000);
  const fresh = () => issueToken(key, PURPOSE, undefined, NOW);

  const token = await fresh();
  expect(await check(token, REQUEST, 59)).toMatchObject({ name: 'Acme', claims: { digest: 'd' } });
  await expect(check(token)).rejects.toThrow('used before');
  await expect(check(await fresh(), REQUEST, 91)).rejects.toThrow('expired');
  await expect(check(await fresh(), REQUEST, -60)).rejects.toThrow('from the future');
  const elsewhere = { method: 'POST', urls: ['https://legal.test/agents/clerk/rpc'] };
  await expect(check(await fresh(), elsewhere)).rejects.toThrow('another address');
  await expect(check(await fresh(), { ...REQUEST, method: 'GET' })).rejects.toThrow('another address');
  await expect(check(await issueToken(newKey(), PURPOSE, undefined, NOW))).rejects.toThrow('unknown');
  expect(await check(key)).toEqual({ key_id: publicHalfOf(key).key_id, name: 'Acme' });
});

test('no change to a token, and no other text, gets in', async () => {
  const key = newKey();
  const token = await issueToken(key, PURPOSE);
  const [, claims] = token.split('.');
  const head = (alg: string) =>
    Buffer.from(JSON.stringify({ alg, kid: publicHalfOf(key).key_id })).toString('base64url');
  // The last character of a signature has bits that carry nothing.
  const changed = fc
    .nat(token.length - 2)
    .map((at) => token.slice(0, at) + (token[at] === 'A' ? 'B' : 'A') + token.slice(at + 1));
  const unsigned = fc.constantFrom('none', 'HS256', 'EdDSA').map((alg) => `${head(alg)}.${claims}.`);
  await fc.assert(
    fc.asyncProperty(fc.oneof(changed, unsigned, fc.string()), async (forged) => {
      await expect(checkBearer(forged, REQUEST, keyringOf(key))).rejects.toMatchObject({
        problem: { code: 'not_permitted' },
      });
    }),
    { seed: 8, numRuns: 150 },
  );
});

test('a listener refuses other names and web pages, and counts each key by the minute', () => {
  const keyring = keyringOf(newKey());
  const access = new AccessControl({ host: '127.0.0.1', url: 'https://legal.test/a2a/' }, keyring);
  expect(access.basesOf({ headers: { host: 'localhost:9' } })).toEqual([
    'https://legal.test/a2a',
    'http://localhost:9',
  ]);
  expect(access.basesOf({ headers: { host: 'legal.test' } })[0]).toBe('https://legal.test/a2a');
  for (const headers of [
    { host: 'rebound.test:9' },
    { host: 'a@localhost' },
    {},
    { host: 'localhost', origin: 'null' },
  ])
    expect(() => access.basesOf({ headers })).toThrow();
  expect(new AccessControl({ host: '0.0.0.0' }, keyring).basesOf({ headers: { host: 'box:9' } })).toEqual([
    'http://box:9',
  ]);

  for (let count = 0; count < 1200; count++) access.count('a', NOW);
  expect(() => access.count('a', NOW)).toThrow('a minute');
  expect(() => [access.count('b', NOW), access.count('a', NOW + 60_000)]).not.toThrow();
});

test.each([
  [' localhost:9999 ', 'http://localhost:9999/'],
  ['agent.test/x', 'https://agent.test/x'],
  ['HTTP://Agent.Test', 'http://agent.test/'],
  ['[::1]:80', 'http://[::1]/'],
])('the address %j is %s', (typed, meant) => expect(webAddress(typed).href).toBe(meant));

test.each(['file:///etc/passwd', 'javascript:alert(1)', 'http://me:pw@agent.test', ''])(
  '%j is no address',
  (typed) => expect(() => webAddress(typed)).toThrow(),
);

test.each([
  ['http://0.0.0.0:9000/rpc', 'http://box:9000/rpc'],
  ['http://localhost:9000/', 'http://box:9000/'],
  ['/rpc', 'http://box:9000/rpc'],
  ['http://localhost:11434/api', 'http://localhost:11434/api'],
])("a card's %s is %s", (stated, meant) =>
  expect(endpointOf(stated, new URL('http://box:9000/.well-known/agent-card.json')).href).toBe(meant),
);
