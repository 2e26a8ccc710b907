import { expect, test } from 'vitest';
import { fillPrompt, namesIn } from './prompt-fields';

test.each<[string, Record<string, unknown>, string]>([
  ['Hi {name}, {name}', { name: 'Ada' }, 'Hi Ada, Ada'],
  ['{customer name} owes ${Price ($)}', { 'Customer  Name ': 'Ada', 'Price ($)': 4 }, 'Ada owes $4'],
  ['{a} {b}', { a: '{b} $& ${secret:KEY}', b: null }, '{b} $& ${secret:KEY} '],
  ['{issue.title} {tags.0} {tags}', { issue: { title: 'T' }, tags: ['x'] }, 'T x ["x"]'],
  ['{{name}} as {"a": {"b": 1}} or {}', { name: 'Ada' }, '{name} as {"a": {"b": 1}} or {}'],
])('%s is filled', (prompt, fields, filled) => expect(fillPrompt(prompt, fields)).toBe(filled));

test('a name that the fields lack is an error, which lists what there is', () => {
  expect(namesIn('{a} {b} {constructor}', { a: '' })).toEqual({
    found: ['a'],
    missing: ['b', 'constructor'],
  });
  expect(() => fillPrompt('{text}', { id: 1, body: 'x' }, 'The row')).toThrow(
    'The row has nothing for {text} in the prompt. It has: id, body.',
  );
});
