// Servers with OpenAI's chat completions API, each with the habits that its docs or its tracker tell of.
import { expect, test } from 'vitest';
import { callsIn, message, textIn, thinkingIn } from '../../src-main/domain/parts';
import { corrected } from '../../src-main/models/learned';
import type { ChatMessage } from '../../src-main/protocol/team/model';
import type { ModelSettings } from '../../src-main/protocol/team/team';
import { IMAGE, TOOL, modelService, nextRound, refusal } from '../kit/servers/model-service';

const says = (...deltas: object[]) => [
  ...deltas.map((delta) => ({ choices: [{ delta }] })),
  { choices: [{ delta: {}, finish_reason: 'stop' }] },
];
const HELLO = says({ content: 'Hello' });
const calls = (name: string, more = {}) => ({
  tool_calls: [{ index: 0, id: 'functions.read:0', function: { name, arguments: '{}' }, ...more }],
});
const FORM = { type: 'object', properties: { note: { type: 'string' } } };

function compatible(answer: (body: any) => any, settings: ModelSettings = {}, entry = {}, props?: object) {
  return modelService({ provider: 'openai', ...settings }, ({ path, body }) => {
    if (path === '/v1/models') return { json: { data: [{ id: 'm', ...entry }] } };
    if (path.startsWith('/props')) return props && { json: props };
    return path === '/v1/chat/completions' ? answer(body) : undefined;
  });
}

const ROUND: ChatMessage[] = nextRound({
  parts: [
    { type: 'thinking', text: 'Look.' },
    { type: 'call', id: 'm0.0', name: 'read', arguments: 'broken' },
  ],
  input_tokens: 0,
  output_tokens: 0,
});

test('reasoning, a call’s id and its signature go back, with an image after the results', async () => {
  const extra_content = { google: { thought_signature: 'signed' } };
  const service = await compatible(({ tools }) =>
    says({ reasoning_content: 'Look.' }, calls(tools[0].function.name, { extra_content })),
  );
  const first = await service.chat({ tools: [TOOL] });
  expect(callsIn(first.parts)).toMatchObject([{ name: TOOL.name }]);
  await service.chat({ tools: [TOOL], messages: nextRound(first) });
  const { messages, tools } = service.sent();
  expect(messages.slice(2)).toMatchObject([
    {
      reasoning_content: 'Look.',
      tool_calls: [{ id: 'functions.read:0', extra_content, function: { name: tools[0].function.name } }],
    },
    { role: 'tool', tool_call_id: 'functions.read:0' },
    { role: 'user', content: [{ image_url: { url: `data:image/png;base64,${IMAGE.data}` } }] },
  ]);
});

test('OpenRouter gets its reasoning_details back whole', async () => {
  const piece = (more: object) => ({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...more }] });
  const sealed = { type: 'reasoning.encrypted', index: 0, data: 'sealed' };
  const service = await compatible(() =>
    says(
      piece({ text: 'Lo', signature: '' }),
      piece({ text: 'ok.' }),
      piece({ signature: 'signed' }),
      { reasoning_details: [sealed] },
      calls('read'),
    ),
  );
  await service.chat({ messages: nextRound(await service.chat()) });
  const { reasoning_details, tool_calls } = service.sent().messages[2];
  expect(reasoning_details).toEqual([
    { type: 'reasoning.text', index: 0, text: 'Look.', signature: 'signed' },
    sealed,
  ]);
  expect(tool_calls[0]).not.toHaveProperty('reasoning_details');
});

test('a parameter whose name a service would refuse has another on the wire alone', async () => {
  const tools = [{ ...TOOL, parameters: { properties: { $filter: {} }, required: ['$filter'] } }];
  const service = await compatible(({ tools: [{ function: tool }] }) =>
    says(
      calls(tool.name, {
        function: { name: tool.name, arguments: JSON.stringify({ [tool.parameters.required[0]]: 1 }) },
      }),
    ),
  );
  const first = await service.chat({ tools });
  expect(callsIn(first.parts)[0]!.arguments).toEqual({ $filter: 1 });
  await service.chat({ tools, messages: nextRound(first) });
  const [key] = Object.keys(service.sent().tools[0].function.parameters.properties);
  expect(key).toMatch(/^\w+$/);
  expect(service.sent().messages[2].tool_calls[0].function.arguments).toBe(`{"${key}":1}`);
});

test('Mistral: no reasoning_content, ids of nine characters, no user after a tool, and content as a list', async () => {
  const service = await compatible(({ messages }) => {
    if (messages.some((one: any) => 'reasoning_content' in one)) {
      const detail = [
        {
          type: 'extra_forbidden',
          loc: ['body', 'messages', 2, 'reasoning_content'],
          msg: 'Extra inputs are not permitted',
        },
      ];
      return { status: 422, json: { object: 'error', message: { detail } } };
    }
    const { tool_call_id } = messages[3];
    if (!/^[a-z\d]{9}$/i.test(tool_call_id) || messages[2].tool_calls[0].id !== tool_call_id)
      return refusal(400, `Tool call id was ${tool_call_id} but must be a-z, A-Z, 0-9, with a length of 9.`);
    if (messages[4].role === 'user') return refusal(400, "Unexpected role 'user' after role 'tool'");
    return says({
      content: [
        { type: 'thinking', thinking: [{ type: 'text', text: 'Hm.' }] },
        { type: 'text', text: 'Yes' },
      ],
    });
  });
  const request = await service.request({ messages: ROUND, tools: [TOOL] });
  const { parts } = await service.provider.chat(request);
  expect([thinkingIn(parts), textIn(parts)]).toEqual(['Hm.', 'Yes']);
  const before = service.received.length;
  await service.provider.chat(request);
  expect(service.received).toHaveLength(before + 1);
});

test('a template whose roles must alternate takes any prompt', async () => {
  const service = await compatible(({ messages }) => {
    const turns = messages.filter((one: any, at: number) => at > 0 || one.role !== 'system');
    const alternates = turns.every((one: any, at: number) => one.role === ['user', 'assistant'][at % 2]);
    return alternates
      ? HELLO
      : refusal(500, 'Conversation roles must alternate user/assistant/user/assistant/...');
  });
  await service.chat({
    messages: [
      message('system', 'S'),
      message('user', 'A'),
      message('assistant', ''),
      message('system', 'B'),
      message('user', 'C'),
    ],
  });
  expect(service.sent().messages).toEqual([
    { role: 'system', content: 'S' },
    { role: 'user', content: 'A\n\nB\n\nC' },
  ]);
  const reply = await service.chat({
    messages: [message('assistant', 'A'), message('assistant', 'B'), message('user', 'C')],
  });
  expect(textIn(reply.parts)).toBe('Hello');
});

test('DeepSeek: a refused json_schema goes into the prompt, and the record says so', async () => {
  const service = await compatible(({ response_format }) =>
    response_format.type === 'json_schema'
      ? refusal(400, 'This response_format type is unavailable now')
      : HELLO,
  );
  await service.chat({ format: FORM });
  expect(service.sent()).toMatchObject({
    response_format: { type: 'json_object' },
    messages: [{ content: expect.stringContaining(JSON.stringify(FORM)) }, {}],
  });
  expect(corrected(service.model, await service.provider.describe()).schemas).toBe(false);
});

test.each([
  [
    'Gemini’s seed',
    (body: any) => 'seed' in body,
    'Invalid JSON payload received. Unknown name "seed": Cannot find field.',
  ],
  [
    'a reasoning model’s temperature',
    (body: any) => 'temperature' in body,
    "Unsupported value: 'temperature' does not support 0 with this model.",
  ],
  [
    'Anthropic’s schema that is not strict',
    (body: any) => !body.response_format.json_schema.strict,
    'response_format.json_schema.strict: Input should be True',
  ],
  [
    'an effort',
    (body: any) => body.reasoning_effort,
    'Unrecognized request argument supplied: reasoning_effort',
  ],
])('a refusal of %s is got round', async (_, isWrong, words) => {
  const service = await compatible(
    (body) => (isWrong(body) ? { status: 400, json: [refusal(400, words).json] } : HELLO),
    { seed: 1, thinking: 'low' },
  );
  expect(textIn((await service.chat({ format: FORM, temperature: 0 })).parts)).toBe('Hello');
  expect(service.received.filter(({ body }) => body)).toHaveLength(2);
});

test('a missing signature is not read as a lack of tools, and a lack of tools goes in the record', async () => {
  let words =
    'Function call is missing a thought_signature in functionCall parts. This is required for tools to work correctly.';
  const service = await compatible(() => refusal(400, words));
  await expect(service.chat({ tools: [TOOL] })).rejects.toMatchObject({ problem: { code: 'model_failed' } });
  words = '"auto" tool choice requires --enable-auto-tool-choice';
  await expect(service.chat({ tools: [TOOL] })).rejects.toMatchObject({
    problem: { code: 'model_no_tools' },
  });
  expect(corrected(service.model, await service.provider.describe())).toMatchObject({
    tools: false,
    toolMode: 'constrained',
  });
});

test('llama.cpp’s server says that it would drop tools, and how large the model and its context are', async () => {
  const entry = { owned_by: 'llamacpp', meta: { n_ctx: 6144, n_ctx_train: 65_536, n_params: 8e9 } };
  const props = { chat_template: '{% if enable_thinking %}', chat_template_caps: { supports_tools: false } };
  const service = await compatible(() => HELLO, { name: 'any' }, entry, props);
  expect(await service.provider.describe()).toMatchObject({
    tools: false,
    toolMode: 'constrained',
    small: false,
    contextTokens: 6144,
    thinks: true,
    thinking: 'off',
  });
  await service.chat();
  expect(service.sent().chat_template_kwargs).toEqual({ enable_thinking: false });
  const small = await compatible(() => HELLO, {}, { meta: { n_params: 3e9 } });
  expect(await small.provider.describe()).toMatchObject({
    tools: true,
    small: true,
    toolMode: 'constrained',
  });
});

test.each([
  [
    refusal(400, 'the request exceeds the available context size, try increasing it', {
      type: 'exceed_context_size_error',
      n_ctx: 4096,
    }),
  ],
  [
    refusal(
      400,
      "This model's maximum context length is 4096 tokens. However, you requested 9000 tokens. Lower max_completion_tokens.",
    ),
  ],
  [refusal(400, 'prompt is too long: 9000 tokens > 4096 maximum')],
  [refusal(400, 'The input token count (9000) exceeds the maximum number of tokens allowed (4096).')],
])('the context is learned from %j', async (answer) => {
  const service = await compatible(() => answer);
  await expect(service.chat()).rejects.toMatchObject({ problem: { code: 'context_overflow' } });
  expect(corrected(service.model, await service.provider.describe())).toMatchObject({
    contextTokens: 4096,
    replyTokens: 1024,
    pageChars: 3000,
  });
});

test.each([
  [
    { ...refusal(429, 'Slow down'), headers: { 'retry-after': '7' } },
    { code: 'model_busy', retry_after_seconds: 7 },
  ],
  [refusal(429, 'Quota exceeded.', { details: [{ retryDelay: '12s' }] }), { retry_after_seconds: 12 }],
  [
    refusal(429, 'Rate limit reached. Please try again in 1m2.5s. Visit our site.'),
    { retry_after_seconds: 62.5 },
  ],
  [refusal(429, 'Please try again in 250ms.'), { retry_after_seconds: 0.25 }],
  [refusal(429, 'Please retry after 2 seconds.'), { retry_after_seconds: 2 }],
  [refusal(429, 'Please try again in 3h.'), { code: 'model_busy', retryable: false }],
  [refusal(429, 'You exceeded your quota.', { code: 'insufficient_quota' }), { retryable: false }],
  [refusal(529, 'Overloaded'), { code: 'model_busy', retryable: true }],
  [
    refusal(402, 'Provider returned error', { metadata: { raw: '{"error":{"message":"The real cause"}}' } }),
    { message: expect.stringContaining('The real cause') },
  ],
])('%j is read as %j', async (answer, problem) => {
  await expect((await compatible(() => answer)).chat()).rejects.toMatchObject({ problem });
});

test('a path without /v1 is found, and a list that answers 400 does not matter', async () => {
  const service = await modelService({ provider: 'openai', base_url: '/inference' }, ({ path }) => {
    if (path === '/inference/models') return refusal(400, 'Unknown request');
    return path === '/inference/chat/completions' ? HELLO : undefined;
  });
  expect(textIn((await service.chat()).parts)).toBe('Hello');
});

test('a server that does not stream, and gives arguments as an object and no id, is understood', async () => {
  const tool_calls = [1, 2].map((line) => ({ function: { name: 'read', arguments: { line } } }));
  const service = await compatible(() => ({
    json: { choices: [{ message: { role: 'assistant', tool_calls } }] },
  }));
  const made = callsIn((await service.chat()).parts);
  expect(made).toMatchObject([{ arguments: { line: 1 } }, { arguments: { line: 2 } }]);
  expect(new Set(made.map(({ id }) => id)).size).toBe(2);
});
