import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkArguments } from '../../models/arguments/check';
import { repairArguments } from '../../models/arguments/repair';
import { callsInText, withoutTemplateTags } from './text-calls';

const TOOLS = ['search', 'Search', 'files.write'];
const json = JSON.stringify;
const fence = (language, text) => `\`\`\`${language}\n${text}\n\`\`\``;
const python = (name, args) =>
  `${name}(${Object.entries(args)
    .map(([key, value]) => `${key}=${json(value)}`)
    .join(', ')})`;
const each =
  (write, between = '\n') =>
  (calls) =>
    calls.map((call) => write(call.name, call.arguments)).join(between);
const tags = (args, write) =>
  Object.entries(args)
    .map(([key, value]) => write(key, value))
    .join('\n');

const WRITERS = {
  hermes: each((name, args) => `<tool_call>\n${json({ name, arguments: args })}\n</tool_call>`),
  unclosed: each((name, args) => `<tool_call>${json({ name, arguments: args })}`),
  'a list in tags': (calls) => `<tool_call>${json(calls)}</tool_call>`,
  'a fence in tags': each(
    (name, args) => `<tool_call>\n${fence('json', json({ name, arguments: args }))}\n</tool_call>`,
  ),
  'tags in a fence': each((name, args) =>
    fence('xml', `<tool_call>${json({ name, arguments: args })}</tool_call>`),
  ),
  bare: each((tool, args) => json({ tool, args })),
  list: (calls) => json(calls, null, 2),
  fenced: each((name, parameters) => fence('json', json({ function: name, parameters }))),
  openai: (calls) =>
    json({
      tool_calls: calls.map(({ name, arguments: args }) => ({
        type: 'function',
        function: { name, arguments: json(args) },
      })),
    }),
  llama: (calls) =>
    `<|python_tag|>${each((name, parameters) => json({ name, parameters }), '; ')(calls)}<|eom_id|>`,
  function: each((name, args) => `<function=${name}>${json(args)}</function>`),
  mistral: (calls) => `[TOOL_CALLS] ${json(calls)}`,
  'mistral, name first': each((name, args) => `[TOOL_CALLS]${name}[ARGS]${json(args)}`, ''),
  'deepseek v3': each(
    (name, args) =>
      `<｜tool▁call▁begin｜>function<｜tool▁sep｜>${name}\n${fence('json', json(args))}<｜tool▁call▁end｜>`,
  ),
  'deepseek v3.1': each(
    (name, args) => `<｜tool▁call▁begin｜>${name}<｜tool▁sep｜>${json(args)}<｜tool▁call▁end｜>`,
  ),
  kimi: each(
    (name, args) =>
      `<|tool_call_begin|>functions.${name}:0<|tool_call_argument_begin|>${json(args)}<|tool_call_end|>`,
  ),
  harmony: each(
    (name, args) =>
      `<|start|>assistant<|channel|>commentary to=functions.${name} <|constrain|>json<|message|>${json(args)}<|call|>`,
  ),
  pythonic: (calls) => `[${each(python, ', ')(calls)}]`,
  tool_code: (calls) =>
    fence('tool_code', each((name, args) => `print(${python(`default_api.${name}`, args)})`)(calls)),
};

const XML_WRITERS = {
  qwen: each(
    (name, args) =>
      `<tool_call>\n<function=${name}>\n${tags(args, (key, value) => `<parameter=${key}>\n${value}\n</parameter>`)}\n</function>\n</tool_call>`,
  ),
  invoke: each(
    (name, args) =>
      `<invoke name="${name}">${tags(args, (key, value) => `<parameter name="${key}">${value}</parameter>`)}</invoke>`,
  ),
  glm: each(
    (name, args) =>
      `<tool_call>${name}\n${tags(args, (key, value) => `<arg_key>${key}</arg_key><arg_value>${value}</arg_value>`)}</tool_call>`,
  ),
};

const PIECES = [
  '<tool_call>',
  '</tool_call>',
  '```',
  '\n',
  '{',
  '}',
  '[',
  ']',
  '"',
  "'",
  '\\',
  ' ',
  'search(',
  '<function=search>',
  'Action: search\nAction Input:',
  '{"name": "search", "arguments": ',
  'I will: ',
  '`',
  '<parameter=a>',
  '> ',
];
const tricky = fc.string({ unit: fc.constantFrom(...PIECES) });

function expectReadBack(write, value) {
  const call = fc.record({
    name: fc.constantFrom(...TOOLS),
    arguments: fc.dictionary(fc.constantFrom('query', 'name', 'path'), value),
  });
  fc.assert(
    fc.property(
      fc.array(call, { minLength: 1, maxLength: 3 }),
      fc.constantFrom('', 'Sure. I will look that up.\n\n'),
      (calls, before) => {
        expect(callsInText(before + write(calls), TOOLS)).toEqual(calls);
      },
    ),
    { seed: 1, numRuns: 200 },
  );
}

test.each(Object.entries(WRITERS))('calls read back from the form: %s', (_, write) => {
  expectReadBack(
    write,
    fc.oneof(fc.string(), tricky, fc.integer(), fc.constant(null), fc.array(fc.boolean())),
  );
});

test.each(Object.entries(XML_WRITERS))('texts read back from the form: %s', (_, write) => {
  expectReadBack(write, fc.oneof(fc.string(), fc.constant('  if a < b:\n    print("{")')));
});

const CALL = '{"name": "search", "arguments": {"query": "x"}}';

test.each([
  'Thought: I must look.\nAction: search\nAction Input: {"query": "x"}\nObservation: made up\nAction: search\nAction Input: y',
  fence('', '{"action": "search", "action_input": {"query": "x"}}'),
  "<tool_call>{'name': 'search', 'arguments': {'query': 'x',}}</tool_call>",
  '<tool_call>{"name": "search", "arguments": {"query": "x"}\n</tool_call>',
  '<tool_call>{"name": "search", "query": "x"}</tool_call>',
  `<think>Or <tool_call>{"name": "Search"}</tool_call>?</think>${CALL}`,
  `Ich sehe nach.\n<tool_call>${CALL}</tool_call>\nBitte warten.`,
  `Let me search:\n${fence('json', CALL)}\nThen I can answer.`,
  "search(query='''x''')",
  '<|python_tag|>search(query="x")',
])('%j is one call', (text) => {
  expect(callsInText(text, TOOLS)).toEqual([{ name: 'search', arguments: { query: 'x' } }]);
});

test.each([
  `A call looks like this:\n${fence('json', CALL)}`,
  `For example:\n<tool_call>${CALL}</tool_call>`,
  `Write \`<tool_call>${CALL}</tool_call>\` to search.`,
  `Models write <tool_call>${CALL}</tool_call> and the server runs it.`,
  `The log says:\n> <tool_call>${CALL}</tool_call>`,
  `The log says:\n${fence('', `<tool_call>${CALL}</tool_call>`)}`,
  `${CALL}\n\nThat is the request which failed.`,
  `Here is the JSON that you asked for:\n${CALL}`,
  `Let me write it.\n${fence('python', 'search(query="x")\nprint(found)')}`,
  '{"name": "Ada", "arguments": {}}',
  '{"name": "search", "stars": 5}',
  '{"name": "search", "description": "Finds.", "parameters": {"type": "object"}}',
  'The <tool_call> tag opens a call, and search(query) finds things.',
  'Action: Final Answer\nAction Input: 42',
])('%j is no call', (text) => {
  expect(callsInText(text, TOOLS)).toEqual([]);
});

test('a marked call of an unknown tool is kept, and a near name counts only where it is the only one', () => {
  const named = (name) => callsInText(`<tool_call>${json({ name, arguments: {} })}`, TOOLS)[0].name;
  expect(['other', 'Files_Write', 'SEARCH'].map(named)).toEqual(['other', 'files.write', 'SEARCH']);
});

test('a call that breaks off never gives part of a text', () => {
  const content = 'def f():\n    return {"a": [1]}';
  const schema = { type: 'object', properties: { content: { type: 'string' } }, required: ['content'] };
  for (const write of Object.values({ ...WRITERS, ...XML_WRITERS })) {
    const text = write([{ name: 'files.write', arguments: { content } }]);
    const written = new Set();
    for (let end = 0; end <= text.length; end += 1) {
      for (const call of callsInText(text.slice(0, end), TOOLS)) {
        try {
          written.add(checkArguments('', repairArguments(call.arguments, schema), schema).content);
        } catch (error) {
          expect(error.problem.code).toBe('invalid_call');
        }
      }
    }
    expect([...written], text).toEqual([content]);
  }
});

test('no text makes the readers throw or hang, however often it is repeated', () => {
  const read = (text) => {
    expect(callsInText(text, TOOLS).every(({ name }) => typeof name === 'string')).toBe(true);
    expect(text.includes(withoutTemplateTags(text))).toBe(true);
  };
  fc.assert(fc.property(tricky, read), { seed: 1, numRuns: 2000 });
  for (const piece of [...PIECES, '<tool_call>{"', '<|im_end|>', `${CALL} `])
    read(piece.repeat(300_000 / piece.length));
});

test.each([
  ['<tool_response>\nIt is 4.\n</tool_response>', 'It is 4.'],
  ['<think>\n\n</think>\n<tool_response>It is 4.', 'It is 4.'],
  ['<|start|>assistant<|channel|>final<|message|>It is 4.<|return|>\n', 'It is 4.'],
  ['The <tool_response> tag holds a result.\n', 'The <tool_response> tag holds a result.\n'],
  ['<response>4</response>', '<response>4</response>'],
])('%j without template tags is %j', (text, bare) => {
  expect(withoutTemplateTags(text)).toBe(bare);
});
