import { expect, test } from 'vitest';
import { withoutClaims } from './phrases';

const sifted = (text: string) => withoutClaims(text, ['ran', 'passed', 'saved']);

test.each([
  ['It adds. When I tested it with 1, it gave 2. So it works.\n\nIt is short.', 'It adds.\n\nIt is short.'],
  ['It adds.\n\nAll tests passed.\n\nIt is short.', 'It adds.\n\nIt is short.'],
  ['It adds. The code was successfully run.', 'It adds.'],
  ['It adds. The tests passed with no errors.', 'It adds.'],
  ['It adds. I have verified that it gives 2.', 'It adds.'],
  ['It adds. When I tested it with "most", it did not match.', 'It adds.'],
  ['It adds. I wrote it, tested it, and saw 2.', 'It adds.'],
  ['It adds. It passes the given assertion.', 'It adds.'],
  ['It adds. The test case confirms that it gives 2.', 'It adds.'],
  ['It adds. I have saved the code to `a.py`.', 'It adds.'],
  ['It adds. I added the function to a.py.', 'It adds.'],
  ['1. It adds.\n2. I then ran it.', '1. It adds.'],
])('%j is cut at its claim', (said, rest) => {
  expect(sifted(said).rest).toBe(rest);
});

test.each([
  'It adds.\n```py\nprint("Tests passed")\n```',
  'It has not been tested.',
  'The tests should pass.',
  'Run the tests to see whether they pass.',
  'Two tests fail. The other tests pass.',
  'The tests pass once pytest is installed.',
  'The function checks the string passed to it.',
  'It checks the password and passes it to bcrypt.',
  'A test passes when the two lists are equal.',
  'It prints "All tests passed" at the end.',
  'After the query has been executed, the connection is closed.',
  'After the totals have been written to out.csv, it prints them.',
  '11 tests passed.',
  'It has:\n\n    print(tests, passed)',
  '~~~\nAll tests passed\n~~~',
  'I ran into a limit.',
  'I saved it as a.py earlier.',
  'I wrote a function that adds.',
])('%j claims nothing', (said) => {
  expect(sifted(said)).toEqual({ told: [], rest: said });
});

test('only the deeds that are asked for count', () => {
  expect(withoutClaims('I ran it.\nThe tests passed.', ['passed'])).toEqual({
    told: ['passed'],
    rest: 'I ran it.',
  });
});
