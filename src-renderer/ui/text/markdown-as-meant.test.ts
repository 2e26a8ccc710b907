import { expect, test } from 'vitest';
import { asMeant } from './markdown-as-meant';

test.each([
  ['47.', '47\\.'],
  ['Let \\( x \\) be it.', 'Let $$ x $$ be it.'],
  ['1. Sum:\n   \\[\n   \\text{All} = 38 + 6\n   \\]', '1. Sum:\n   $$ \\text{All} = 38 + 6 $$'],
])('%j is written for the parser', (text, meant) => {
  expect(asMeant(text)).toBe(meant);
});

test.each([
  '1. One',
  'From $5 to $10',
  '\\[no link\\]',
  'Use `\\(a\\)`.',
  '```sh\nsed "s/\\(a\\)/b/"\n```',
  '```sh\nsed "s/\\(a\\)/b/"',
])('%j stays', (text) => {
  expect(asMeant(text)).toBe(text);
});
