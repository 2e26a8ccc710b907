import { expect, test } from 'vitest';
import { asMeant } from './markdown-as-meant';

test.each([
  ['47.', '47\\.'],
  ['- $$ Luigi\n- $$$ Paul', '- \\$\\$ Luigi\n- \\$\\$\\$ Paul'],
  ['Luigi is $$ and Paul is $$.', 'Luigi is \\$\\$ and Paul is \\$\\$.'],
  ['$$x = 1 +\n2$$\n\nSo.', '$$ x = 1 + 2 $$\n\nSo.'],
  ['\\(20% = $5\\)\\(b\\)', '$$ 20\\% = \\$5 $$ $$ b $$'],
  ['> \\[\n> a = 1\n> \\]', '> $$ a = 1 $$'],
  ['- Sum:\n\n    \\(a\\)', '- Sum:\n\n    $$ a $$'],
  ['$$\\def\\a{x}\\a$$', '\\$\\$\\def\\a{x}\\a\\$\\$'],
  ['Let \\( x \\) be it.', 'Let $$ x $$ be it.'],
  ['1. Sum:\n   \\[\n   \\text{All} = 38 + 6\n   \\]', '1. Sum:\n   $$ \\text{All} = 38 + 6 $$'],
])('%j is written for the parser', (text, meant) => {
  expect(asMeant(text)).toBe(meant);
});

test.each([
  '1. One',
  '~~~\n\\(a\\) $$\n~~~',
  'Run:\n\n    sed "s/\\(a\\)/b/"\n',
  '> ```\n> \\(a\\)\n> ```',
  '````md\n```\n\\(a\\)\n```\n````',
  'From $5 to $10',
  '\\[no link\\]',
  'Use `\\(a\\)`.',
  '```sh\nsed "s/\\(a\\)/b/"\n```',
  '```sh\nsed "s/\\(a\\)/b/"',
])('%j stays', (text) => {
  expect(asMeant(text)).toBe(text);
});
