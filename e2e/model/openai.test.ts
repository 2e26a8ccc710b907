// The `openai` provider against a real server: Ollama's /v1.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { planSchema, readDecision } from '../../src-main/agent/strategies/constrained/decision';
import { message, textIn } from '../../src-main/domain/parts';
import { providerFor } from '../../src-main/models/provider';
import { resolveModel } from '../../src-main/models/settings';
import { capabilitiesOf } from '../kit/servers/model-service';
import { startOllama } from './ollama';

let ollama: Awaited<ReturnType<typeof startOllama>>;
beforeAll(async () => {
  ollama = await startOllama();
});
afterAll(() => ollama?.close());

const providerOf = (name: string) =>
  providerFor(
    resolveModel({ provider: 'openai', name, base_url: ollama.url, temperature: 0, max_reply_tokens: 40 }),
  );

test('it lists, streams, counts, follows a schema, and names what the server refuses', async () => {
  const provider = await providerOf(ollama.model);
  expect((await provider.list()).map(({ name }) => name)).toContain(`${ollama.model}:latest`);
  const pieces: string[] = [];
  const request = {
    // A lookup would find that this is Ollama, and turn to its own API.
    capabilities: capabilitiesOf(ollama.model),
    messages: [message('user', 'Say hello. Reply in compact JSON.')],
    signal: new AbortController().signal,
    onText: (_: string, text: string) => void pieces.push(text),
  };
  const reply = await provider.chat(request);
  expect(pieces.length).toBeGreaterThan(1);
  expect(textIn(reply.parts)).toBe(pieces.join(''));
  expect(reply.estimated).toBeUndefined();

  const tools = [
    {
      name: 'wave',
      description: 'Wave.',
      parameters: { type: 'object', properties: {}, additionalProperties: false },
    },
  ];
  const action = await provider.chat({ ...request, format: planSchema({ teammates: [], tools }) });
  expect(readDecision(textIn(action.parts))?.calls[0]).toMatchObject({ name: 'wave' });

  await expect(provider.chat({ ...request, tools })).rejects.toMatchObject({
    problem: { code: 'model_no_tools' },
  });
  await expect((await providerOf('absent')).describe()).rejects.toMatchObject({
    problem: { code: 'model_missing' },
  });
});

test('the `ollama` provider lists the same server’s models with size and abilities', async () => {
  const listed = await (await providerFor(resolveModel({ base_url: ollama.url }))).list();
  const model = listed.find(({ name }) => name === `${ollama.model}:latest`);
  expect(model).toMatchObject({ capabilities: expect.arrayContaining(['completion']), remote: false });
  expect(model!.size_bytes).toBeGreaterThan(1e8);
});
