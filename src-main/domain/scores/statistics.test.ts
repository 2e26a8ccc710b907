import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chanceOf, intervalOf } from './statistics';

test('the figures are those of the tables', () => {
  expect(intervalOf(18, 30).map((share) => share.toFixed(3))).toEqual(['0.423', '0.754']);
  expect([chanceOf(7, 0), chanceOf(8, 2), chanceOf(1, 1), chanceOf(0, 0)].map((p) => p.toFixed(4))).toEqual([
    '0.0156',
    '0.1094',
    '1.0000',
    '1.0000',
  ]);
  expect(chanceOf(1050, 950)).toBeCloseTo(0.0268, 3);
});

test('an interval holds its pass rate', () => {
  fc.assert(
    fc.property(fc.nat(500), fc.nat(500), (passed, failed) => {
      fc.pre(passed + failed > 0);
      const [low, high] = intervalOf(passed, passed + failed);
      const share = passed / (passed + failed);
      expect([low <= share + 1e-12, share <= high + 1e-12]).toEqual([true, true]);
    }),
    { seed: 19 },
  );
});
