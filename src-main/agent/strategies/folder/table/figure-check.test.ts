import { expect, test } from 'vitest';
import { keepsToResult } from './figure-check';

test.each([
  ['It was 1,955.31.', '1955.3099', true],
  ['It was 25%.', '0.25', true],
  ['It was 1.2 million.', '1234567', true],
  ['It was 12 500.', '12500', true],
  ['Three orders were placed in 2024.', '3', true],
  ['It fell by 40.', '-40', true],
  ['It was 420.', '350', false],
  ['It was 560.', '350', false],
  ['It was 350, up from 100.', '350', false],
])('%j, for the result %s', (answer, figure, keeps) => {
  expect(keepsToResult(answer, `| n |\n| --- |\n| ${figure} |`, ['In March it was 560.'])).toBe(keeps);
});
