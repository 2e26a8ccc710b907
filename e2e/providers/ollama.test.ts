import { expect, test } from 'vitest';
import { callsIn, message, textIn } from '../../src-main/domain/parts';
import type { ModelSettings } from '../../src-main/protocol/team/team';
import { startTeam } from '../kit/engine-driver';
import { IMAGE, TOOL, modelService, nextRound } from '../kit/servers/model-service';

const lines = (...messages: object[]) =>
  [...messages.map((one) => ({ message: one })), { done: true }]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join('');
const THINKER = {
  capabilities: ['completion', 'tools', 'thinking'],
  template: '{{ if .Think }}<think>{{ end }}',
};

function ollama(
  shown: object,
  settings: ModelSettings = {},
  answer: (body: any) => any = () => lines({ content: 'Hello' }),
) {
  return modelService(settings, ({ path, body }) => {
    if (path === '/v1/models') return { json: { data: [{ id: 'm:latest', owned_by: 'library' }] } };
    if (path === '/api/version') return { json: { version: '0.24.0' } };
    return path === '/api/show' ? { json: shown } : path === '/api/chat' ? answer(body) : undefined;
  });
}

test.each([
  ['is off unless chosen', THINKER, {}, false, undefined],
  ['is on and capped once chosen', THINKER, { thinking: 'low' }, true, 2048 + 1024],
  [
    'is not asked of a model without it',
    { capabilities: ['completion'] },
    { thinking: 'high' },
    undefined,
    undefined,
  ],
  ['is capped in a build that always thinks', { ...THINKER, template: '<think>' }, {}, true, 2048 + 1024],
  ['has a level for gpt-oss', THINKER, { name: 'gpt-oss:20b' }, 'low', 2048 + 1024],
  [
    'is left to the service in the cloud',
    { ...THINKER, remote_host: 'https://cloud.example' },
    { max_reply_tokens: 9 },
    undefined,
    9,
  ],
] as const)('thinking %s', async (_, shown, settings, think, limit) => {
  const service = await ollama(shown, settings);
  await service.chat();
  expect([service.sent().think, service.sent().options.num_predict]).toEqual([think, limit]);
});

test('thinking, ids and images go back, and a schema’s references are written out', async () => {
  const parameters = { properties: { mode: { $ref: '#/$defs/mode' } }, $defs: { mode: { const: 'fast' } } };
  const tools = [{ ...TOOL, parameters }];
  const service = await ollama(THINKER, {}, () =>
    lines(
      { thinking: 'Look.' },
      { tool_calls: [{ id: 'call_a', function: { name: TOOL.name } }, { function: { name: TOOL.name } }] },
    ),
  );
  const first = await service.chat({ tools });
  const ids = callsIn(first.parts).map(({ id }) => id);
  expect(ids).toEqual(['call_a', expect.stringMatching(/^\w{9}$/)]);
  await service.chat({ tools, messages: nextRound(first) });
  expect(service.sent().tools[0].function.parameters).toEqual({
    type: 'object',
    properties: { mode: { enum: ['fast'] } },
  });
  expect(service.sent().messages.slice(2)).toMatchObject([
    { thinking: 'Look.', tool_calls: ids.map((id) => ({ id })) },
    ...ids.map((tool_call_id) => ({ role: 'tool', tool_call_id })),
    { role: 'user', images: [IMAGE.data] },
  ]);
});

test('a small model is constrained, and a schema that a parser would ignore goes into the prompt', async () => {
  const service = await ollama({
    ...THINKER,
    details: { parameter_size: '4.0B' },
    modelfile: 'FROM x\nPARSER qwen3.5\n',
  });
  expect(await service.provider.describe()).toMatchObject({
    small: true,
    toolMode: 'constrained',
    schemas: false,
  });
  await service.chat({ format: { type: 'string' } });
  expect(service.sent().messages[0].content).toContain('{"type":"string"}');
});

test.each([
  ['the input length exceeds the context length', 400],
  ['request (9000 tokens) exceeds the available context size (4096 tokens), try increasing it', 400],
  ['{"error":{"type":"exceed_context_size_error"}}', 500],
])('%j is an overflow', async (error, status) => {
  const service = await ollama(THINKER, {}, () => ({ status, json: { error } }));
  await expect(service.chat()).rejects.toMatchObject({ problem: { code: 'context_overflow' } });
});

test('a line that is no JSON spoils the reply', async () => {
  const service = await ollama(
    THINKER,
    {},
    () => `{"message":{"content":"Not \n${lines({ content: 'guilty' })}`,
  );
  await expect(service.chat()).rejects.toMatchObject({ problem: { code: 'model_failed', retryable: true } });
});

test('a Jinja template that refuses two user messages gets one', async () => {
  const service = await ollama(THINKER, {}, ({ messages }) =>
    messages.length > 1
      ? { status: 500, json: { error: 'Conversation roles must alternate' } }
      : lines({ content: messages[0].content }),
  );
  expect(textIn((await service.chat({ messages: [message('user', 'A'), message('user', 'B')] })).parts)).toBe(
    'A\n\nB',
  );
});

test('Ollama behind an OpenAI address is called through its own API, which cuts nothing silently', async () => {
  const service = await ollama(THINKER, { provider: 'openai', base_url: '/v1' });
  await service.chat();
  expect(service.received.at(-1)).toMatchObject({
    path: '/api/chat',
    body: { truncate: false, options: { num_ctx: 8192 } },
  });
});

test('the offer for Ollama is the build that does not always think', async () => {
  const { api, model } = await startTeam({ agents: ['pm'] }, () => undefined);
  const { offers } = await api.call('models.offers', { provider: 'ollama', base_url: model.url });
  expect(offers.map(({ name }) => name).filter((name) => name.includes('4b'))).toEqual(['qwen3:4b-instruct']);
});
