import { micromark } from 'micromark';
import { expect, test } from 'vitest';
import { blocksOf } from './markdown-blocks';

const BLOCKS = [
  '# Title\n\n',
  'Two\nlines, and ```code``` in one.\n\n\n',
  '````md\n```\n\n- no list\n```\n\nstill code\n````\n\n',
  '1. One\n\n   More of it.\n\n   ```\n   a\n\n   b\n   ```\n\n12. Two\n\n',
  '> Quoted\n\n',
  'The end.',
];
const TEXT = BLOCKS.join('');

test('Markdown is cut between blocks, and never inside code or a list', () => {
  expect(blocksOf(TEXT)).toEqual(BLOCKS);
});

test('at every length, the blocks read as the whole does', () => {
  const html = (text: string) => micromark(text).replaceAll(/>\s+|\s+$/g, (found) => found.trim());
  for (let length = 0; length <= TEXT.length; length++) {
    const text = TEXT.slice(0, length);
    expect(blocksOf(text).map(html).join('')).toBe(html(text));
  }
});
