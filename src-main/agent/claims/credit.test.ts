import { expect, test } from 'vitest';
import { credits } from './credit';

test.each([
  ['**Explanation by Writer:**\n\nIt loops.', true],
  ['## Writer’s short note\nIt loops.', true],
  ['**Writer:** It loops.', true],
  ['The Writer then explained the loop.', true],
  ['I asked the Writer, and it loops.', true],
  ['The Writer can explain it if you wish.', false],
  ['I did not ask the Writer.', false],
  ['The writer said so in 1965.', false],
  ['It is loved by Writers everywhere.', false],
  ['```\n# by Writer\n```', false],
])('whether %j credits Writer', (text, does) => {
  expect(credits(text, ['Writer'])).toBe(does);
});
