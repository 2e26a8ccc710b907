// The embedded provider on a real GGUF file.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { planSchema, readDecision } from '../../src-main/agent/strategies/constrained/decision';
import { message, textIn, thinkingIn } from '../../src-main/domain/parts';
import { Gateway } from '../../src-main/models/embedded/gateway';
import { type ChatRequest, providerFor } from '../../src-main/models/provider';
import { resolveModel } from '../../src-main/models/settings';
import type { ModelSettings } from '../../src-main/protocol/team/team';
import { cliDriver } from '../kit/cli-driver';
import { BUILD } from '../kit/paths';
import { descendantsOf, processes } from '../kit/processes';
import { ggufEntry } from '../kit/servers/model-files';
import { tempFolder } from '../kit/temporary';
import { ggufOfTestModel } from './ollama';

const WAIT = { timeout: 120_000 };
/** It opens a thought for the model, unless it is told that there is to be none. */
const THINKING_TEMPLATE = [
  '{% for message in messages %}<|im_start|>{{ message.role }}{{ "\\n" }}',
  '{% if message.reasoning_content %}{{ "<think>\\n" + message.reasoning_content + "\\n</think>\\n\\n" }}{% endif %}',
  '{{ message.content }}<|im_end|>{{ "\\n" }}{% endfor %}',
  '{% if add_generation_prompt %}{{ "<|im_start|>assistant\\n<think>\\n" }}',
  '{% if enable_thinking is defined and enable_thinking is false %}{{ "\\n</think>\\n\\n" }}{% endif %}{% endif %}',
].join('');
let file: string;
let gateway: Gateway;
const home = mkdtempSync(join(tmpdir(), 'muster-embedded-'));
beforeAll(async () => {
  vi.stubEnv('MUSTER_THREADS', '1');
  file = await ggufOfTestModel();
  gateway = await Gateway.open(home, join(BUILD, 'model-worker.js'));
});
afterAll(async () => {
  await gateway?.close();
  rmSync(home, { recursive: true, force: true });
});

const providerOf = (settings: ModelSettings = {}, through = gateway) =>
  providerFor(
    resolveModel(
      {
        provider: 'embedded',
        name: file,
        temperature: 0,
        max_reply_tokens: 12,
        context_tokens: 1024,
        ...settings,
      },
      through.endpoint,
    ),
  );

async function chat(said: string | string[], more: Partial<ChatRequest> = {}, settings?: ModelSettings) {
  const provider = await providerOf(settings);
  const roles = ['user', 'assistant'] as const;
  const messages = [said].flat().map((content, at) => message(roles[at % 2]!, content));
  const { signal } = new AbortController();
  return provider.chat({ capabilities: await provider.describe(), messages, signal, onText() {}, ...more });
}

/** A copy of the model with another chat template. Its own gets another key, and padding keeps the weights aligned. */
function withTemplate(template: string) {
  const key = 'tokenizer.chat_template';
  const bytes = readFileSync(file);
  bytes.write('unused___', bytes.indexOf(key));
  bytes.writeBigUInt64LE(bytes.readBigUInt64LE(16) + 2n, 16);
  const added = (padding: number) =>
    Buffer.concat([ggufEntry(key, template), ggufEntry('padding', ' '.repeat(padding))]);
  const path = join(tempFolder(), 'thinker.gguf');
  for (const part of [bytes.subarray(0, 24), added(-added(0).length & 31), bytes.subarray(24)])
    appendFileSync(path, part);
  return path;
}

test('it streams, counts, and keeps the caches of two conversations that take turns', async () => {
  const pieces: string[] = [];
  const story = 'Tell me a long story about a lighthouse keeper, her cat, and a storm that lasts for a week.';
  const first = await chat(story, { onText: (_, text) => void pieces.push(text) });
  expect(pieces.length).toBeGreaterThan(1);
  expect(first).toMatchObject({
    parts: [{ type: 'text', text: pieces.join('') }],
    output_tokens: 12,
    cut_short: true,
    cached_tokens: 0,
  });
  await chat('List the planets of the solar system in order, and give one fact about each of them, please.');
  const next = await chat([story, textIn(first.parts), 'Go on.']);
  expect(next.cached_tokens).toBeGreaterThanOrEqual(first.input_tokens - 1);
});

test('a second host uses the model that the first has loaded, and a larger context keeps what was read', async () => {
  const question = 'Repeat this sentence exactly: The ferry to the island leaves at ten past nine.';
  const first = await chat(question, {}, { max_reply_tokens: 24 });
  expect(textIn(first.parts)).toContain('The ferry to the island leaves at ten past nine.');
  const second = await Gateway.open(home, join(BUILD, 'model-worker.js'));
  onTestFinished(() => second.close());
  const settings = { max_reply_tokens: 1100, context_tokens: 2048 };
  const provider = await providerOf(settings, second);
  const { signal } = new AbortController();
  const request = { messages: [message('user', question)], stop: ['nine'], signal, onText() {} };
  const again = await provider.chat({ capabilities: await provider.describe(), ...request });
  expect(again.cached_tokens).toBe(first.input_tokens - 1);
  expect(textIn(again.parts)).toContain('The ferry to the island leaves at ten past');
});

test('it answers rightly, and ends before a stop text', async () => {
  const question = 'What is the capital of France?';
  expect(textIn((await chat(question)).parts)).toContain('Paris');
  const stopped = await chat(question, { stop: ['Paris'] });
  expect([textIn(stopped.parts).includes('Paris'), stopped.cut_short]).toEqual([false, undefined]);
});

test('the grammar holds a model to an action, at any temperature', async () => {
  const properties = { hand: { enum: ['left', 'right'] }, twice: { type: 'boolean' } };
  const tools = [
    { name: 'wave', description: '', parameters: { type: 'object', properties, required: ['hand'] } },
  ];
  const format = planSchema({ teammates: [], tools });
  for (const seed of [1, 2]) {
    const reply = await chat('Write a poem.', { format }, { seed, temperature: 2, max_reply_tokens: 400 });
    expect(reply.cut_short).toBeUndefined();
    expect(readDecision(JSON.stringify(JSON.parse(textIn(reply.parts))))?.calls[0]).toMatchObject({
      name: 'wave',
      arguments: { hand: expect.stringMatching(/^(left|right)$/) },
    });
  }
});

test('a prompt that does not fit is refused, and a reply stops where the context ends', async () => {
  await expect(chat('word '.repeat(2000))).rejects.toMatchObject({ problem: { code: 'context_overflow' } });
  const format = { type: 'string', minLength: 200 };
  const reply = await chat('Hello', { format }, { context_tokens: 64, max_reply_tokens: undefined });
  expect(reply.input_tokens + reply.output_tokens).toBeLessThanOrEqual(64);
});

test('a cancelled call stops writing, and a killed process is replaced', WAIT, async () => {
  const format = { type: 'array', minItems: 200, items: { enum: ['One long line. '.repeat(20)] } };
  const endless = (onText: () => void, signal = new AbortController().signal) =>
    chat('Count.', { format, onText, signal }, { max_reply_tokens: 8000, context_tokens: 8192 });
  const stop = new AbortController();
  await expect(endless(() => stop.abort(), stop.signal)).rejects.toThrow();
  // Calls take turns, so this one would wait for many minutes if the first went on.
  expect(textIn((await chat('Count.')).parts)).not.toBe('');

  const [worker] = descendantsOf(process.pid);
  const kill = vi.fn().mockImplementationOnce(() => process.kill(worker, 'SIGKILL'));
  await expect(endless(kill)).rejects.toMatchObject({
    problem: { code: 'model_failed', retryable: true, message: expect.stringContaining('SIGKILL') },
  });
  expect(textIn((await chat('Hello')).parts)).not.toBe('');
});

test('it embeds', async () => {
  const [one, same, other] = await (await providerOf()).embed(file, ['A cat', 'A cat', 'Tax law']);
  expect(Math.hypot(...one)).toBeCloseTo(1);
  expect(same).toEqual(one);
  expect(other).not.toEqual(one);
});

test('a thinking model’s thought is kept apart and bounded, and there is none unasked or under a schema', async () => {
  const name = withTemplate(THINKING_TEMPLATE);
  const streamed = { text: '', thinking: '' };
  const onText: ChatRequest['onText'] = (channel, text) => void (streamed[channel] += text);
  const reply = await chat(
    'Tell me a long story.',
    { onText },
    { name, max_reply_tokens: 16, thinking: 'low' },
  );
  expect({ text: textIn(reply.parts), thinking: thinkingIn(reply.parts) }).toEqual(streamed);
  expect(streamed).toEqual({ thinking: expect.stringMatching(/\S/), text: expect.stringMatching(/\S/) });
  expect(thinkingIn((await chat('Tell me a long story.', {}, { name })).parts)).toBe('');
  const chosen = await chat('Yes or no?', { format: { enum: ['yes', 'no'] } }, { name, thinking: 'low' });
  expect(textIn(chosen.parts)).toMatch(/^"(yes|no)"$/);
  expect(thinkingIn(chosen.parts)).toBe('');
});

test('the model process ends with its engine, even one that is killed in mid-call', async () => {
  const cli = cliDriver();
  const model = { provider: 'embedded', name: file };
  cli.write('team.yaml', stringify({ version: 1, name: 'Solo', lead: 'a', model, agents: [{ id: 'a' }] }));
  const { child } = cli.start('run', 'team.yaml', `Go on with this: ${'once upon a time '.repeat(800)}`);
  const holdsModel = (pid: number) =>
    Number(spawnSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' }).stdout) > 400_000;
  await expect.poll(() => descendantsOf(child.pid!).some(holdsModel), { ...WAIT, interval: 200 }).toBe(true);
  const started = descendantsOf(child.pid!);
  child.kill('SIGKILL');
  await expect.poll(() => started.filter((pid) => processes().has(pid)), WAIT).toEqual([]);
});
