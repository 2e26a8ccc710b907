import { expect, test } from 'vitest';
import { editsToAdd, functionAskedBy } from './new-function';

test.each([
  ['Add a function average(prices) to cart.py.', 'average'],
  ['Please write a helper function called slug in `src/text.js` that lowers it.', 'slug'],
  ['Write a Python function in cart.py that doubles a number.', undefined],
  ['Write a function parse(text) like the one in old.py, in a new file.', undefined],
  ['Add a function slug(text) to cart.py and use it in make_url.', undefined],
  ['Add a function load(path) that reads cart.py.', undefined],
])('%j asks for the function %s', (request, name) => expect(functionAskedBy(request)?.name).toBe(name));

test('only the function that was asked for is taken', () => {
  const end = { path: 'a.js', name: '', text: '  return 1;\n}' };
  const written = 'function one() {}\nexport const two = () => 2;\nconsole.log(two());';
  expect(editsToAdd({ name: 'two', end }, written).map(({ new_text }) => new_text)).toEqual([
    '  return 1;\n}\n\nexport const two = () => 2;',
  ]);
  expect(editsToAdd({ name: 'three', end }, written)).toEqual([]);
});
