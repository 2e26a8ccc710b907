import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import { Ollama } from 'ollama/browser';
import { afterAll, beforeAll, expect } from 'vitest';
import { choiceIn } from '../../src-main/agent/prompts/assignment';
import { readDecision } from '../../src-main/agent/strategies/constrained/decision';
import { callsInText } from '../../src-main/agent/tools/text-calls';
import { message } from '../../src-main/domain/parts';
import { ProblemError } from '../../src-main/domain/problem';
import { checkArguments } from '../../src-main/models/arguments/check';
import { repairArguments } from '../../src-main/models/arguments/repair';
import { explainSilence } from '../../src-main/models/http/send';
import { providerFor } from '../../src-main/models/provider';
import { checkedStream, readReply } from '../../src-main/models/providers/ollama/reply';
import { resolveModel } from '../../src-main/models/settings';
import { ThinkingFilter, splitThinking } from '../../src-main/models/thinking';
import { ModelReply } from '../../src-main/protocol/team/model';
import { capabilitiesOf } from '../kit/servers/model-service';
import { asSamples, fuzz } from './fuzz';

const lines = (...chunks: object[]) => chunks.map((chunk) => JSON.stringify(chunk)).join('\n');
const ARGUMENTS = { path: 'a.txt', count: '3', tags: '["a", "b"]', options: { mode: 'Fast', dry: 'true' } };
const SCHEMA = {
  type: 'object',
  required: ['path'],
  properties: {
    path: { type: 'string' },
    count: { type: 'integer' },
    tags: { type: 'array', items: { type: 'string' } },
    options: {
      type: 'object',
      properties: { mode: { type: 'string', enum: ['fast'] }, dry: { type: 'boolean' } },
    },
  },
};

/** As the providers treat it: a reply that the journal takes, or one that broke off. */
async function expectReply(read: () => ModelReply | Promise<ModelReply>): Promise<void> {
  let reply: ModelReply;
  try {
    reply = await read();
  } catch (error) {
    throw error instanceof ProblemError ? error : new ProblemError(explainSilence(error, 'The server', {}));
  }
  ModelReply.parse(reply);
}

const OLLAMA = lines(
  { message: { role: 'assistant', content: '', thinking: 'Hm.' }, done: false },
  {
    message: { content: 'Hé', tool_calls: [{ function: { name: 'read', arguments: ARGUMENTS } }] },
    done: false,
  },
  { message: { content: '' }, done: true, done_reason: 'stop', prompt_eval_count: 9, eval_count: 3 },
);

fuzz(
  "Ollama's stream",
  600,
  () => asSamples([OLLAMA]),
  (text) => {
    const bytes = Buffer.from(text);
    const pieces = Array.from({ length: bytes.length / 97 + 1 }, (_, at) =>
      bytes.subarray(at * 97, at * 97 + 97),
    );
    const client = new Ollama({ fetch: async () => checkedStream(Readable.from(pieces), true) });
    return expectReply(async () => readReply(await client.chat({ model: 'any', stream: true }), () => {}));
  },
);

const delta = (piece: object, finish_reason?: string) => ({ choices: [{ delta: piece, finish_reason }] });
const OPENAI = [
  lines(
    delta({ reasoning_content: 'Hm.' }),
    delta({ tool_calls: [{ index: 0, id: 'a', function: { name: 'read', arguments: '{"path":' } }] }),
    delta({ tool_calls: [{ index: 0, function: { arguments: '"a.txt"}' } }] }, 'tool_calls'),
    { choices: [], usage: { prompt_tokens: 9, completion_tokens: 3 } },
  ),
  lines({ choices: [{ message: { content: '{"next": [{"name": "read", "arguments": {}}]}' } }] }),
];

let served = '';
const server = createServer((_, response) => void response.end(served));
beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening').then(() => undefined));
afterAll(() => void server.close().closeAllConnections());

fuzz(
  "OpenAI's stream",
  300,
  () => asSamples(OPENAI),
  (text) => {
    served = text
      .split('\n')
      .map((event) => `data: ${event}\n\n`)
      .join('');
    const request = {
      capabilities: capabilitiesOf('model'),
      messages: [message('user', 'Hi')],
      format: { type: 'array' },
      signal: new AbortController().signal,
      onText() {},
    };
    const base_url = `127.0.0.1:${(server.address() as AddressInfo).port}`;
    return expectReply(async () =>
      (await providerFor(resolveModel({ provider: 'openai', base_url }))).chat(request),
    );
  },
);

const THOUGHTS = [
  ' \n<think>Let me see.</think>\n\nIt is 4.',
  'Let me see.\n</think>\nIt is 4.',
  'It is <think> 4.',
];

fuzz(
  'thinking',
  600,
  () => asSamples(THOUGHTS),
  (text) => {
    const streamed = { text: '', thinking: '' };
    const filter = new ThinkingFilter((channel, piece) => void (streamed[channel] += piece));
    for (const piece of text.split('')) filter.add(piece);
    filter.end();
    const whole = splitThinking(text);
    if (text.includes('<think>')) expect(streamed).toEqual(whole);
  },
);

const CALL = JSON.stringify({ name: 'read', arguments: ARGUMENTS });
const CALLS = [
  `[${CALL}]`,
  `<tool_call>\n${CALL}\n</tool_call>`,
  `\`\`\`json\n${CALL}\n\`\`\``,
  "[{name: 'read', arguments: {args: {Path: 'a.txt', count: 3,}}}, {name: 'answer'",
  JSON.stringify([{ name: 'read', arguments: JSON.stringify(ARGUMENTS) }]),
  '{"choice": "**Yes**"}',
  `{"asked": "it", "stated": false, "steps": [${CALL}, {"task": "Go", "by": "a"}]}`,
];

fuzz(
  'actions, stray calls and their arguments',
  600,
  () => asSamples(CALLS),
  (text) => {
    expect(['Yes', 'No', undefined]).toContain(choiceIn(text, ['Yes', 'No']));
    for (const call of [...(readDecision(text)?.calls ?? []).slice(0, 3), ...callsInText(text, ['read'])])
      if (call.name === 'read')
        expect(checkArguments('read', repairArguments(call.arguments, SCHEMA), SCHEMA).path).toBeTypeOf(
          'string',
        );
  },
);
