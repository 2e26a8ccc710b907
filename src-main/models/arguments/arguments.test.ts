import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkArguments } from './check';
import { repairArguments } from './repair';

const object = (properties, required = [], more = {}) => ({ type: 'object', properties, required, ...more });
const [text, integer] = [{ type: 'string' }, { type: 'integer' }];
const WRITE = object({ path: text, content: text, page: integer }, ['path', 'content']);
const use = (given, schema) => checkArguments('tool', repairArguments(given, schema), schema);
const field = (value, schema, more = {}) => use({ a: value }, object({ a: schema }, ['a'], more)).a;

test.each([
  [{ path: 'a', encoding: 'utf-8' }, '"content" is missing. tool takes: path, content, page (optional).'],
  [{ path: 'a', content: null }, '"content": "null" is invalid. Expected "string"'],
  [{ path: 'a', content: { text: 'x' } }, '"content": "object"'],
  [{ path: 'a', content: ['x', 'y'] }, '"content": "array"'],
  [{ path: 'a', content: 1.1 }, '"content": "number"'],
  [{ path: 'a', Content: 'x', CONTENT: 'y' }, '"content" is missing'],
  [{ path: 'a', content: 'x', page: '0x10' }, '"page"'],
  ['{"path": "a", "content": "half of {it}', 'must be an object'],
])('nothing is invented for %j', (given, fault) => {
  expect(() => use(given, WRITE)).toThrow(fault);
});

test.each([
  [
    { Path: 'a', content: 7, page: ' 2 ' },
    { path: 'a', content: '7', page: 2 },
  ],
  [{ arguments: "{'path': 'a', content: ''}" }, { path: 'a', content: '' }],
  [
    { path: 'a', content: 'x', page: null },
    { path: 'a', content: 'x' },
  ],
  [
    { path: 'a', Path: 'b', content: 'x' },
    { path: 'a', Path: 'b', content: 'x' },
  ],
])('the form of %j is mended', (given, mended) => {
  expect(use(given, WRITE)).toEqual(mended);
});

test.each([
  [null, { anyOf: [text, { type: 'null' }] }, null],
  [null, { type: 'string', nullable: true }, null],
  ['3', { type: ['integer', 'null'] }, 3],
  ['3', { oneOf: [integer, text] }, '3'],
  ['3', { allOf: [{ minimum: 1 }, integer] }, 3],
  ['3', true, '3'],
  ['Fast Mode', { enum: ['fast_mode', 'slow'] }, 'fast_mode'],
  ['x', { type: 'array', items: text }, ['x']],
  ['[draft]', { type: 'array', items: text }, ['[draft]']],
  ['["1", null]', { type: 'array', items: { type: ['integer', 'null'] } }, [1, null]],
  [['1', 2], { type: 'array', prefixItems: [integer, text] }, [1, '2']],
  [{ k: '1' }, { type: 'object', additionalProperties: integer }, { k: 1 }],
  ['tomorrow', { type: 'string', format: 'date-time' }, 'tomorrow'],
  [
    { kind: 'n', v: '1' },
    { oneOf: [object({ kind: { const: 'n' }, v: integer }), object({ kind: { const: 't' }, v: text })] },
    { kind: 'n', v: 1 },
  ],
])('%j under %j is %j', (value, schema, mended) => {
  expect(field(value, schema)).toEqual(mended);
});

test.each([
  ['A-', { enum: ['A', 'B'] }],
  ['9007199254740993', integer],
  [[null], { type: 'array', items: text }],
  ['["a", "b', { type: 'array', items: text }],
  [1, false],
  [{}, object({ mode: { enum: ['only'] } }, ['mode'])],
])('%j under %j is refused', (value, schema) => {
  expect(() => field(value, schema)).toThrow('tool takes: a.');
});

test('references are followed, also in a circle, and one that leads nowhere is left to the tool', () => {
  const $defs = {
    node: object({ size: integer, next: { $ref: '#/$defs/node' } }),
    loop: { $ref: '#/$defs/loop' },
  };
  expect(field({ next: { size: '2' } }, { $ref: '#/$defs/node' }, { $defs })).toEqual({ next: { size: 2 } });
  expect(use({ Size: '2' }, { $ref: '#/$defs/node', $defs })).toEqual({ size: 2 });
  for (const $ref of ['#/$defs/loop', 'other.json']) expect(field('x', { $ref }, { $defs })).toBe('x');
  expect(() => use({ a: 1 }, object({ a: { $ref: 'other.json' } }, ['b']))).toThrow('"b" is missing');
});

test('an object with no properties takes any fields as they are, unless it is closed', () => {
  const given = { arguments: { a: null, B: '1' } };
  expect(use(given, { type: 'object' })).toEqual(given);
  expect(() => use({ a: 1 }, { type: 'object', additionalProperties: false })).toThrow('"a" is not allowed');
  expect(() => use({}, { type: 'object', required: ['constructor'] })).toThrow('"constructor" is missing');
});

const leaves = (value) =>
  typeof value === 'object' && value !== null
    ? Object.values(value).flatMap(leaves)
    : value === null
      ? []
      : [String(value)];

test('under any schema, repair keeps every value and adds none', () => {
  const key = fc.constantFrom('a', 'A', 'b', 'c_d', 'cD');
  const { schema, value } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(true, false, text, integer, { type: 'boolean' }, { type: ['string', 'null'] }),
      fc.record({ type: fc.constant('array'), items: tie('schema') }),
      fc.dictionary(
        fc.constantFrom('anyOf', 'oneOf', 'allOf'),
        fc.array(tie('schema'), { minLength: 1, maxLength: 2 }),
      ),
      fc.record(
        {
          properties: fc.dictionary(key, tie('schema')),
          required: fc.uniqueArray(key),
          additionalProperties: tie('schema'),
        },
        { requiredKeys: [] },
      ),
    ),
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 'x', '3', 4, 'true', false),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(key, tie('value')),
    ),
  }));
  fc.assert(
    fc.property(fc.dictionary(key, schema), fc.dictionary(key, value), (properties, given) => {
      const mended = repairArguments(given, object(properties));
      expect(leaves(mended)).toEqual(leaves(given));
    }),
    { seed: 1, numRuns: 500 },
  );
});
