import fc from 'fast-check';
import { expect, test } from 'vitest';
import { problem } from '../domain/problem';
import type { Problem } from '../protocol/problem';
import { type ModelTraits, capabilitiesFrom, samplingFor } from './capabilities';
import { localContextTokens, shapeOf } from './local-context';
import { RetryPolicy } from './retry';
import { wireName } from './sdk/names';
import { resolveModel } from './settings';
import { portableSchema } from './tool-schema';

const HEADER: Record<string, unknown> = {
  'general.architecture': 'q',
  'q.context_length': 262_144,
  'q.block_count': 36,
  'q.attention.head_count': 32,
  'q.attention.head_count_kv': 8,
  'q.embedding_length': 4096,
};

test.each([
  [4, false, true, 4096],
  [8, false, true, 16_384],
  [64, false, true, 16_384],
  [64, false, false, 32_768],
  [64, true, false, 65_536],
])('%i GB, GPU %s, small %s: a context of %i', (gigabytes, gpu, small, tokens) => {
  const shape = shapeOf((key) => HEADER[key]);
  expect(shape).toEqual({ trainedTokens: 262_144, bytesPerToken: 147_456 });
  expect(
    localContextTokens({ ...shape, small, weightBytes: 2.5e9 }, { memoryBytes: gigabytes * 2 ** 30, gpu }),
  ).toBe(tokens);
});

const SMALL: ModelTraits = {
  name: 'm',
  tools: true,
  small: true,
  schemas: true,
  vision: false,
  thinks: true,
  hosted: false,
  contextTokens: 16_384,
  mostContextTokens: 40_000,
};

test('defaults follow the model, and the user’s settings win over them and over a caller’s wish', () => {
  const plain = resolveModel({});
  const capabilities = capabilitiesFrom(plain, SMALL);
  expect(capabilities).toMatchObject({
    toolMode: 'constrained',
    thinking: 'off',
    replyTokens: 4096,
    pageChars: 6000,
  });
  expect(samplingFor(plain, { capabilities })).toEqual({ temperature: 0.3 });
  const wishes = { capabilities, maxTokens: 50, temperature: 0 };
  expect(samplingFor(plain, wishes)).toEqual({ maxTokens: 50, temperature: 0 });
  const set = resolveModel({
    tool_mode: 'native',
    context_tokens: 99_000,
    temperature: 1,
    max_reply_tokens: 900,
  });
  expect(capabilitiesFrom(set, SMALL)).toMatchObject({
    toolMode: 'native',
    contextTokens: 40_000,
    replyTokens: 900,
  });
  expect(samplingFor(set, wishes)).toEqual({ maxTokens: 900, temperature: 1 });
  const hosted = capabilitiesFrom(plain, { ...SMALL, small: false, hosted: true });
  expect(hosted).toMatchObject({ toolMode: 'native', thinking: 'default', temperature: undefined });
  expect(samplingFor(plain, { ...wishes, capabilities: hosted }).maxTokens).toBe(50 + 8192);
});

function waitsFor(failure: Problem): number[] {
  const policy = new RetryPolicy();
  const waits: number[] = [];
  for (let wait = policy.after(failure); wait !== undefined; wait = policy.after(failure)) waits.push(wait);
  return waits;
}

test('a busy server is waited for about ten minutes, and a refused connection for a second', () => {
  const total = (failure: Problem) => waitsFor(failure).reduce((sum, wait) => sum + wait, 0);
  const busy = problem('model_busy', '', { retryable: true });
  expect(Math.round(total(busy) / 60)).toBe(10);
  expect(waitsFor({ ...busy, retry_after_seconds: 600 })).toEqual([600]);
  expect(waitsFor({ ...busy, retry_after_seconds: 0 }).length).toBeLessThan(40);
  expect(total(problem('model_server_down', '', { retryable: true }))).toBeCloseTo(1.3);
  expect(waitsFor(problem('model_missing', ''))).toEqual([]);
});

test('distinct tool names stay distinct, in a form that every service takes', () => {
  const name = fc
    .tuple(
      fc.constantFrom('', 'x'.repeat(64)),
      fc.stringMatching(/^[aA1_./ é-]{1,4}$/),
      fc.constantFrom('', 'y'.repeat(60)),
    )
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.array(name, { size: 'medium' }), (some) => {
      const names = [...new Set([...some, ...some.map(wireName)])];
      expect(new Set(names.map(wireName)).size).toBe(names.length);
      for (const one of names) expect(wireName(one)).toMatch(/^[a-zA-Z_][\w-]{0,63}$/);
    }),
    { seed: 1 },
  );
  expect(wireName('read_document')).toBe('read_document');
});

test('a schema loses its references, its cycles and the alternatives at its top', () => {
  const node = { type: 'object', properties: { next: { $ref: '#/$defs/node' }, tags: { type: 'array' } } };
  const portable = portableSchema({
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    $defs: { node },
    allOf: [
      {
        properties: { tree: { $ref: '#/$defs/node', description: 'A tree.' }, any: true },
        required: ['tree', 'gone'],
      },
    ],
    oneOf: [
      { properties: { by: { const: 'id' } }, required: ['by'] },
      { properties: { by: { const: 'name' } } },
    ],
  });
  expect(portable).toEqual({
    type: 'object',
    required: ['tree'],
    properties: {
      by: { anyOf: [{ enum: ['id'] }, { enum: ['name'] }] },
      any: {},
      tree: {
        type: 'object',
        description: 'A tree.',
        properties: { next: { type: 'object' }, tags: { type: 'array', items: {} } },
      },
    },
  });
});
