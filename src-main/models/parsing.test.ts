import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ProblemError } from '../domain/problem';
import { readChoice } from '../domain/run/verdict';
import { checkArguments } from './arguments/check';
import { repairArguments } from './arguments/repair';
import { normalizeAddress } from './http/addresses';

const SCHEMA = {
  type: 'object',
  properties: {
    path: { type: 'string' },
    page: { type: 'integer' },
    tags: { type: 'array', items: { type: 'string' } },
    all: { type: 'boolean' },
  },
  required: ['path'],
};

test.each([
  ['', 'http://127.0.0.1:11434'],
  [':8080', 'http://127.0.0.1:8080'],
  ['0.0.0.0', 'http://127.0.0.1:11434'],
  ['::', 'http://[::1]:11434'],
  ['[::1]:9', 'http://[::1]:9'],
  [' "Box.lan:80/v1/" ', 'http://box.lan'],
  ['https://example.com/ollama/api', 'https://example.com/ollama'],
])('the address %j is %s', (typed, address) => {
  expect(normalizeAddress(typed)).toBe(address);
});

test('valid arguments are never changed, and any others are mended or explained', () => {
  const valid = fc.record(
    { path: fc.string(), page: fc.integer(), tags: fc.array(fc.string()), all: fc.boolean() },
    { requiredKeys: ['path'] },
  );
  fc.assert(
    fc.property(valid, (given) => {
      expect(repairArguments(given, SCHEMA)).toEqual(given);
      expect(repairArguments(JSON.stringify(given), SCHEMA)).toEqual(given);
    }),
    { seed: 1 },
  );
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), fc.json()), (given) => {
      let checked: unknown;
      try {
        checked = checkArguments('read', repairArguments(given, SCHEMA), SCHEMA).path;
      } catch (error) {
        checked = error instanceof ProblemError ? error.problem.message : error;
      }
      expect(checked).toBeTypeOf('string');
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a choice is the option that the text begins with, as a whole word', () => {
  const options = ['Go', 'Go on', '茶'];
  expect(
    ['**go on**, I say', 'Go.', 'Good question', '茶。', 'Not Go'].map((text) => readChoice(text, options)),
  ).toEqual(['Go on', 'Go', undefined, '茶', undefined]);
});
