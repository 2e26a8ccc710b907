// Anthropic, Google and OpenAI's own API, each against a server that speaks its protocol.
import { expect, onTestFinished, test, vi } from 'vitest';
import { callsIn, textIn, thinkingIn } from '../../src-main/domain/parts';
import { refuseFarServers } from '../../src-main/engine/features/models';
import { providerFor } from '../../src-main/models/provider';
import { responsesApi } from '../../src-main/models/providers/openai/responses';
import { chatThrough } from '../../src-main/models/sdk/chat';
import { resolveModel, usualKeyOf } from '../../src-main/models/settings';
import { startTeam } from '../kit/engine-driver';
import {
  IMAGE,
  type Received,
  TOOL,
  capabilitiesOf,
  modelService,
  nextRound,
  refusal,
} from '../kit/servers/model-service';

const block = (index: number, content_block: object, ...deltas: object[]) => [
  { type: 'content_block_start', index, content_block },
  ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
  { type: 'content_block_stop', index },
];
const claudeSays = (stop_reason: string, ...blocks: object[][]) => [
  { type: 'message_start', message: { id: 'msg', usage: { input_tokens: 10, cache_read_input_tokens: 90 } } },
  ...blocks.flat(),
  { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 5 } },
  { type: 'message_stop' },
];

function claude({ path, body }: Received) {
  if (path.startsWith('/v1/models/claude'))
    return { json: { id: 'claude', max_input_tokens: 500_000, max_tokens: 8000 } };
  if (path.startsWith('/v1/models/')) return refusal(404, 'model: other', { type: 'not_found_error' });
  if (!body.tools || body.messages.length > 1)
    return claudeSays('end_turn', block(0, { type: 'text', text: '' }, { type: 'text_delta', text: 'Done' }));
  return claudeSays(
    'tool_use',
    block(
      0,
      { type: 'thinking', thinking: '' },
      { type: 'thinking_delta', thinking: 'Look.' },
      { type: 'signature_delta', signature: 'signed' },
    ),
    block(1, { type: 'redacted_thinking', data: 'hidden' }),
    block(
      2,
      { type: 'tool_use', id: 'toolu_1', name: body.tools[0].name, input: {} },
      { type: 'input_json_delta', partial_json: '{"path":"a.txt"}' },
    ),
  );
}

test('Anthropic gets its signed thinking, ids, images and cache marks, and its key in its own header', async () => {
  const service = await modelService(
    { provider: 'anthropic', name: 'claude-sonnet-4-5', api_key: 'k', thinking: 'low' },
    claude,
  );
  expect(await service.provider.describe()).toMatchObject({
    contextTokens: 500_000,
    replyTokens: 8000,
    toolMode: 'native',
    hosted: true,
  });
  const first = await service.chat({ tools: [TOOL], temperature: 0 });
  expect(first).toMatchObject({ input_tokens: 100, cached_tokens: 90, output_tokens: 5 });
  expect(callsIn(first.parts)).toMatchObject([
    { id: 'toolu_1', name: TOOL.name, arguments: { path: 'a.txt' } },
  ]);
  expect(service.sent().thinking).toEqual({ type: 'enabled', budget_tokens: 1024 });
  expect(service.sent()).not.toHaveProperty('temperature');

  await service.chat({ tools: [TOOL], messages: nextRound(first) });
  const { system, messages, tools } = service.sent();
  const cache_control = { type: 'ephemeral' };
  expect(tools[0].input_schema).toEqual({ type: 'object', properties: {} });
  expect(system).toMatchObject([{ text: 'Be brief.', cache_control }]);
  expect(messages[1].content).toMatchObject([
    { type: 'thinking', thinking: 'Look.', signature: 'signed' },
    { type: 'redacted_thinking', data: 'hidden' },
    { type: 'tool_use', id: 'toolu_1', name: tools[0].name },
  ]);
  expect(messages[2].content).toMatchObject([
    { type: 'tool_result', tool_use_id: 'toolu_1' },
    { type: 'image', source: { data: IMAGE.data }, cache_control },
  ]);
  for (const { headers } of service.received)
    expect([headers['x-api-key'], headers.authorization]).toEqual(['k', undefined]);
});

test.each([
  ['auto', undefined],
  ['off', { type: 'disabled' }],
  ['high', { type: 'adaptive' }],
] as const)('with thinking %s, a later Claude is sent %j', async (thinking, sent) => {
  const service = await modelService({ provider: 'anthropic', name: 'claude-opus-4-7', thinking }, claude);
  await service.chat();
  expect(service.sent().thinking).toEqual(sent);
});

test('a team runs on Anthropic, and the journal has the signature and the cost with cached tokens', async () => {
  const { settings } = await modelService({ provider: 'anthropic', name: 'claude-sonnet-4-5' }, claude);
  const team = await startTeam(
    {
      agents: [{ id: 'pm', skills: ['read_document'] }],
      model: { ...settings, price: { input: 10, cached: 1 } },
    },
    () => undefined,
    { files: { 'work/a.txt': 'Inside' } },
  );
  const run = await team.run();
  expect(run.answer).toBe('Done');
  expect(run.state.root!.steps.get('m0')!.outcome).toMatchObject({
    reply: { cost: 190 / 1e6, parts: [{ provider_data: { anthropic: { signature: 'signed' } } }, {}, {}] },
  });
});

test('a service is asked for a typed result under a closed schema', async () => {
  const text = block(0, { type: 'text', text: '' }, { type: 'text_delta', text: '{"n": 1}' });
  const { settings, sent } = await modelService(
    { provider: 'anthropic', name: 'claude-sonnet-4-5' },
    (request) => (request.body ? claudeSays('end_turn', text) : claude(request)),
  );
  const output = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] };
  const team = await startTeam({ agents: [{ id: 'a', output }], model: settings }, () => undefined);
  expect((await team.run()).answer).toBe('{"n":1}');
  expect(sent().output_config.format.schema).toMatchObject({ ...output, additionalProperties: false });
});

test('Anthropic’s wrong name, overload in mid-stream and cut stream are each named', async () => {
  const missing = await modelService({ provider: 'anthropic', name: 'other' }, claude);
  await expect(missing.chat()).rejects.toMatchObject({ problem: { code: 'model_missing' } });
  const [start] = claudeSays('end_turn');
  for (const [events, code] of [
    [[start!, { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }], 'model_busy'],
    [[start!], 'model_failed'],
  ] as const) {
    const service = await modelService({ provider: 'anthropic' }, ({ body }) => body && [...events]);
    await expect(service.chat()).rejects.toMatchObject({ problem: { code, retryable: true } });
  }
});

function gemini({ path, body }: Received) {
  const model = {
    name: 'models/gemini-3-pro',
    inputTokenLimit: 1_048_576,
    thinking: true,
    supportedGenerationMethods: ['generateContent'],
  };
  if (path.startsWith('/v1beta/models?')) return { json: { models: [model, { name: 'models/imagen' }] } };
  if (!body) return { json: model };
  if (body.requests) return { json: { embeddings: body.requests.map(() => ({ values: [1, 0] })) } };
  if (!path.endsWith(':streamGenerateContent?alt=sse')) return undefined;
  const name = body.tools[0].functionDeclarations[0].name;
  const parts = [
    { text: 'Look.', thought: true },
    { functionCall: { name, args: { path: 'a' } }, thoughtSignature: 'signed' },
  ];
  return [
    {
      candidates: [{ content: { parts }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 9, candidatesTokenCount: 3 },
    },
  ];
}

test('Google gets each call’s thought signature back, and lists and embeds', async () => {
  const service = await modelService(
    { provider: 'google', name: 'gemini-3-pro', api_key: 'k', thinking: 'low' },
    gemini,
  );
  expect((await service.provider.describe()).contextTokens).toBe(1_048_576);
  const first = await service.chat({ tools: [TOOL] });
  expect(thinkingIn(first.parts)).toBe('Look.');
  expect(callsIn(first.parts)).toMatchObject([{ id: expect.any(String), name: TOOL.name }]);
  await service.chat({ tools: [TOOL], messages: nextRound(first) });
  const { contents, generationConfig } = service.sent();
  expect(generationConfig.thinkingConfig).toMatchObject({ thinkingLevel: 'low' });
  expect(contents[1].parts.at(-1)).toMatchObject({
    functionCall: { args: { path: 'a' } },
    thoughtSignature: 'signed',
  });
  expect(contents.at(-1).parts).toMatchObject([{ inlineData: { data: IMAGE.data } }]);
  expect(await service.provider.list()).toMatchObject([{ name: 'gemini-3-pro' }]);
  expect(await service.provider.embed('embedder', Array(101).fill('a'))).toHaveLength(101);
  for (const { headers } of service.received) expect(headers['x-goog-api-key']).toBe('k');
});

test('OpenAI’s own API stores nothing, and gets its encrypted reasoning back', async () => {
  const item = (output_index: number, one: object) =>
    ['added', 'done'].map((stage) => ({ type: `response.output_item.${stage}`, output_index, item: one }));
  const service = await modelService({ provider: 'openai' }, ({ path, body }) =>
    path === '/v1/responses'
      ? [
          { type: 'response.created', response: { id: 'r', created_at: 1, model: 'gpt-5', error: null } },
          ...item(0, { type: 'reasoning', id: 'rs_1', encrypted_content: 'sealed' }),
          ...item(1, {
            type: 'function_call',
            id: 'fc_1',
            call_id: 'call_1',
            name: body.tools[0].name,
            arguments: '{}',
            status: 'completed',
          }),
          { type: 'response.completed', response: { usage: { input_tokens: 9, output_tokens: 3 } } },
        ]
      : undefined,
  );
  const chat = async (more: object) =>
    chatThrough(
      responsesApi(service.model),
      service.model,
      await service.request({
        capabilities: capabilitiesOf('gpt-5'),
        tools: [TOOL],
        temperature: 0,
        ...more,
      }),
    );
  const first = await chat({});
  expect(textIn(first.parts)).toBe('');
  await chat({ messages: nextRound(first) });
  expect(service.sent()).not.toHaveProperty('temperature');
  expect(service.sent()).toMatchObject({ store: false, tools: [{ strict: false }] });
  expect(service.sent().input.slice(2)).toMatchObject([
    { type: 'reasoning', encrypted_content: 'sealed' },
    { type: 'function_call', call_id: 'call_1' },
    { type: 'function_call_output', call_id: 'call_1' },
    { content: [{ type: 'input_image' }] },
  ]);
});

test.each([
  ['anthropic', 'ANTHROPIC_API_KEY', undefined],
  ['google', 'GEMINI_API_KEY', undefined],
  ['openai', 'OPENAI_API_KEY', 'api.openai.com'],
] as const)('the usual key of %s is for its own address alone', async (provider, variable, base_url) => {
  vi.stubEnv(variable, 'usual-key');
  onTestFinished(() => void vi.unstubAllEnvs());
  const own = resolveModel({ provider, base_url });
  expect(usualKeyOf(own)).toBe(`\${env:${variable}}`);
  expect(own.concurrency).toBe(8);
  expect(() => refuseFarServers(own, { provider, base_url })).toThrow('was not called');
  expect(usualKeyOf(resolveModel({ provider, base_url, pool: ['127.0.0.1:1'] }))).toBeUndefined();

  const service = await modelService({ provider }, () => undefined);
  expect(usualKeyOf(service.model)).toBeUndefined();
  await expect(service.chat()).rejects.toThrow('HTTP 404');
  expect(JSON.stringify(service.received)).not.toContain('usual-key');
});

test('a key in a service’s own header does not follow a redirect', async () => {
  const other = await modelService({}, () => undefined);
  const service = await modelService({ provider: 'anthropic', api_key: 'k' }, () => ({
    status: 307,
    headers: { location: other.settings.base_url },
    json: '',
  }));
  await expect(service.chat()).rejects.toThrow('HTTP 307');
  expect(other.received).toEqual([]);
});

test('an unknown provider is an error', async () => {
  expect(() => resolveModel({ provider: 'olama' as never })).toThrow('no model provider "olama"');
  await expect(providerFor({ ...resolveModel({}), provider: 'olama' as never })).rejects.toThrow('olama');
});
