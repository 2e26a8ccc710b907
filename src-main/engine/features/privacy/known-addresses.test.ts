import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mentions } from './known-addresses';

test.each([
  ['Read https://a.dev/b.', 'https://a.dev/b', true],
  ['Have you read a.dev/b?', 'https://a.dev/b', true],
  ['**https://a.dev/b**, [x](https://a.dev/c)', 'https://a.dev/c', true],
  ['请看https://a.dev/b。好', 'https://a.dev/b', true],
  ['see a.dev', 'https://a.dev/', true],
  ['https://a.dev/é', 'https://a.dev/%C3%A9', true],
  ['https://a.dev/b#top', 'https://a.dev/b', true],
  ['https://a.dev/b', 'https://a.dev/b?d=1', false],
  ['https://a.dev/b/c', 'https://a.dev/b', false],
  ['https://a.dev.example/', 'https://a.dev/', false],
  ['https://mirror-a.dev/', 'https://a.dev/', false],
  ['https://a.dev/b', 'https://me:x@a.dev/b', false],
  ['https://a.dev/aaa', 'https://a.dev/a%61a', false],
  ['https://a.dev/éé', 'https://a.dev/%C3%A9%c3%a9', false],
  ['anything', 'https://', false],
])('%s has %s: %s', (text, address, expected) => {
  expect(mentions(text, [address])).toBe(expected);
});

test('an address is found where it stands, and never with a word added to it', () => {
  const word = fc.stringMatching(/^[a-z\d]{1,8}$/);
  const joint = fc.constantFrom('', '/', '?d=', '&d=', '.', ';', ',', ' ', '%20');
  fc.assert(
    fc.property(fc.webUrl({ withQueryParameters: true }), joint, word, (address, between, added) => {
      const text = `<${address}>`;
      expect(mentions(text, [address])).toBe(true);
      expect(mentions(text, [address + between + added])).toBe(false);
    }),
    { seed: 1, numRuns: 300 },
  );
});
