import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assertionsIn, fromRequest } from './assertions';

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
  ['assert.equal(f(1), 2)', []],
])('%j holds %j', (text, assertions) => {
  expect(assertionsIn(text, '#')).toEqual(assertions);
});

test.each([
  ['So f([1,2]) == 3.', ['f([1, 2])']],
  ['It joins them, so "a b" gives "AB".', ["f('a b')"]],
  ['It adds them up.', ['f([1, 2])', 'f([2, 1])', "f('a b')"]],
])('for the request %j, the tests are of %j', (request, calls) => {
  const written = assertionsIn("assert f([1, 2]) == 3\nassert f([2, 1]) == 1\nassert f('a b') == 'AB'", '#');
  expect(fromRequest(written, request).map(({ actual }) => actual)).toEqual(calls);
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
