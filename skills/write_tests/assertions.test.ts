import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assertionsIn } from './assertions';

test.each([
  ['assert f(1) == 2', [{ actual: 'f(1)', expected: '2' }]],
  [
    'Here:\ndef f(x):\n    return x == 1\nassert f("a == b") == [1, 2]  # why',
    [{ actual: 'f("a == b")', expected: '[1, 2]' }],
  ],
  [
    '  assert f(\n  1,\n) == 2, "It is two"\r\nassert g()',
    [{ actual: 'f(\n  1,\n)', expected: '2' }, { actual: 'g()' }],
  ],
  ['assert f(1) == 2 or f(1) == 3', [{ actual: 'f(1) == 2 or f(1) == 3' }]],
  ['assert not f(1) == 2', [{ actual: 'not f(1) == 2' }]],
  ['assert f(1) != 2\nassert f(1) != 2', [{ actual: 'f(1) != 2' }]],
  ['assertion failed', []],
])('%j holds %j', (text, assertions) => {
  expect(assertionsIn(text, '#')).toEqual(assertions);
});

test('any two JSON values come back as they were written', () => {
  fc.assert(
    fc.property(fc.json(), fc.json(), (given, expected) => {
      const text = `assert f(${given}) === ${expected}; // why\n`;
      expect(assertionsIn(text, '// ')).toEqual([{ actual: `f(${given})`, expected }]);
    }),
    { seed: 1 },
  );
});
