// llama.cpp's own grammar engine judges these texts, so no model is needed.
import fc from 'fast-check';
import { type Llama, getLlama } from 'node-llama-cpp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { choiceSchema } from '../../agent/prompts/assignment';
import { planSchema } from '../../agent/strategies/constrained/decision';
import { grammarFor } from './grammar';

let llama: Llama;
beforeAll(async () => {
  llama = await getLlama({ build: 'never', gpu: process.platform === 'darwin' ? 'auto' : false });
});
afterAll(() => llama?.dispose());

async function judge(schema: Record<string, unknown>) {
  const grammar = await llama.createGrammar({ grammar: grammarFor(schema) });
  const { _testText } = grammar as unknown as { _testText(text: string): boolean };
  return (value: unknown) =>
    _testText.call(grammar, typeof value === 'string' ? value : JSON.stringify(value));
}

test('the grammar of a plan allows each step, and nothing else', async () => {
  const properties = {
    target: { enum: ['coder', 'Zoë "Z" \\ 😀'] },
    task: { type: 'string', minLength: 1 },
    timeout: { type: 'number', minimum: 0 },
    tags: { type: 'array', items: { $ref: '#/$defs/tag' }, maxItems: 2 },
  };
  const $defs = { tag: { type: ['integer', 'null'] } };
  const parameters = { type: 'object', properties, required: ['target', 'task'], $defs };
  const tool = { name: 'ask', description: '', parameters };
  const allows = await judge(planSchema({ teammates: [], tools: [tool] }));
  const ask = (more = {}) => ({
    steps: [{ name: 'ask', arguments: { target: 'coder', task: 'Go', ...more } }],
  });
  const parallel = (count: number) => ({ steps: Array.from({ length: count }, () => ask().steps[0]) });
  const answer = '{"steps": [{"name": "ask", "arguments": {"target": "coder", "task": "Go"}}]}';

  const good = [
    answer,
    ask(),
    ask({ target: 'Zoë "Z" \\ 😀', task: 'Line\n"two" \u0001 é' }),
    ask({ timeout: 1.5 }),
    ask({ tags: [] }),
    ask({ timeout: 3, tags: [-1, null] }),
    parallel(2),
    parallel(4),
  ];
  const bad = [
    `Sure! ${answer}`,
    `${answer} `,
    answer.replace(' ', '   '),
    { steps: [{ name: 'dance', arguments: {} }] },
    { steps: [{ name: 'ask', arguments: { target: 'coder' } }] },
    ask({ target: 'nobody' }),
    ask({ task: '' }),
    ask({ timeout: -1 }),
    ask({ timeout: '3' }),
    ask({ tags: [1, 2, 3] }),
    ask({ tags: [1.5] }),
    ask({ extra: 1 }),
    parallel(0),
    parallel(5),
  ];
  expect(good.filter((one) => !allows(one))).toEqual([]);
  expect(bad.filter(allows)).toEqual([]);
  expect((await judge(choiceSchema(['yes', 'no'])))({ choice: 'maybe' })).toBe(false);
});

test('an object is allowed exactly when it has its required properties', async () => {
  const fields = fc.array(fc.record({ required: fc.boolean(), given: fc.boolean() }), { maxLength: 5 });
  const property = fc.asyncProperty(fields, async (list) => {
    const keys = (flag: 'required' | 'given') => list.flatMap((field, at) => (field[flag] ? [`k${at}`] : []));
    const properties = Object.fromEntries(list.map((_, at) => [`k${at}`, { type: 'boolean' }]));
    const allows = await judge({ type: 'object', properties, required: keys('required') });
    const value = Object.fromEntries(keys('given').map((key) => [key, true]));
    expect(allows(value)).toBe(list.every(({ required, given }) => given || !required));
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test('a schema that says nothing, refers to itself or is malformed still gives a grammar', async () => {
  const tree = { type: 'object', properties: { kids: { type: 'array', items: { $ref: '#/$defs/tree' } } } };
  expect((await judge({ $ref: '#/$defs/tree', $defs: { tree } }))({ kids: [{ kids: [{}] }] })).toBe(true);
  const loop = { anyOf: [{ $ref: '#/$defs/loop' }, { type: 'null' }] };
  for (const schema of [
    {},
    { $ref: '#' },
    { $ref: '#/$defs/loop', $defs: { loop } },
    { type: 'array', maxItems: 1e9, minItems: -1 },
    { enum: [], type: 'odd' },
  ]) {
    expect((await judge(schema))([1, { a: 'b' }]), JSON.stringify(schema)).toBe(true);
  }
});
