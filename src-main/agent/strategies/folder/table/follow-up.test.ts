import { expect, test } from 'vitest';
import { goesOn, verdictOn } from './follow-up';

test.each([
  ['What’s their average?', true],
  ['How many tickets did they open?', true],
  ['How many of those are late?', true],
  ['What about Lena?', true],
  ['Which customers paid their invoices?', false],
  ['How many days does it take to close one that is late?', false],
  ['How many of those who paid came back?', false],
  ['What is the total in this table?', false],
])('%j goes on from the turn before: %s', (request, wanted) => expect(goesOn(request)).toBe(wanted));

test.each([
  [
    'Is that more than Tom?',
    'In 2025 it was 1,159.90.',
    '659.88',
    '1,159.90 is more than 659.88, so begin with "Yes".',
  ],
  ['Is that more than Tom?', 'It was 159.9.', '659.88', '159.9 is less than 659.88, so begin with "No".'],
  ['Was it lower than May?', 'It was 3.', '3', ''],
  ['Is that more than 100?', 'It was 3.', '4', ''],
  ['Is that more than Tom?', 'Dana, in 2024.', '4', ''],
  ['Is that better than Tom?', 'It was 3.', '4', ''],
  ['Is that more than Tom?', 'It was 3, or 4.', '4', ''],
  ['Is that more than Tom?', 'It was -5.', '4', ''],
  ['Is that more than Tom?', 'It was 3.', undefined, ''],
])('%j after %j', (request, answer, other, verdict) => {
  expect(verdictOn(request, { request: 'What was it in 2025?', answer }, other)).toBe(verdict);
});
