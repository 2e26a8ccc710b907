import { expect, test } from 'vitest';
import { longArgumentOf } from './long-argument';

test('only a file’s text or a program is a long argument', () => {
  const of = (properties) =>
    longArgumentOf({
      name: '',
      description: '',
      parameters: { properties, required: Object.keys(properties) },
    });
  const text = { type: 'string' };
  expect(of({ path: text, content: text })).toBe('content');
  expect(of({ code: { ...text, description: 'The Python to run' } })).toBe('code');
  expect(of({ to: text, content: text })).toBeUndefined();
  expect(of({ code: { ...text, description: 'The country' } })).toBeUndefined();
});
