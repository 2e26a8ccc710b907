import type { ServerResponse } from 'node:http';
import { Readable, pipeline } from 'node:stream';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { call } from '../kit/scripted-model';
import { serveOnLoopback } from '../kit/temporary';
import { cappedEngine, pythonSkillWith, skillWith } from './capped-engine';

function* forEver(start: string, piece: string): Iterable<string> {
  yield start;
  for (;;) yield piece;
}

/** A response that goes on for as long as it is read. */
const endless =
  (start: string, piece: string, status = 200, type = 'text/event-stream') =>
  (response: ServerResponse) => {
    const block = piece.repeat(Math.ceil(2 ** 16 / piece.length));
    pipeline(
      Readable.from(forEver(start, block)),
      response.writeHead(status, { 'content-type': type }),
      () => {},
    );
  };

const WORDS = 'word '.repeat(200);
const DEEP = '['.repeat(100_000) + ']'.repeat(100_000);
const line = (message: object) => `${JSON.stringify({ message })}\n`;
const event = (delta: object) => `data: ${JSON.stringify({ choices: [{ delta }] })}\n\n`;
const fragment = (part: object) => event({ tool_calls: [{ function: part }] });

type Case = [reply: (response: ServerResponse) => void, refusal: RegExp];
const REPLIES: Record<string, Case> = {
  'ollama text': [endless('', line({ content: WORDS })), /limit of 1000000 characters/],
  'ollama thinking': [endless('', line({ thinking: WORDS })), /limit of 1000000 characters/],
  'ollama line': [endless('{"message":{"content":"', 'a'), /more than 8 MiB in one piece/],
  'ollama calls': [endless('', line({ tool_calls: [{ function: { name: 'a' } }] })), /more than 32 calls/],
  'ollama nesting': [endless(`{"message":{"tool_calls":${DEEP}}}\n`, '\n'), /more than 64 levels/],
  'ollama error': [endless('', 'No. ', 400), /HTTP 400: No\. No\./],
  'openai text': [endless('', event({ content: WORDS })), /limit of 1000000 characters/],
  'openai line': [endless('data: ', 'a'), /more than 8 MiB in one piece/],
  'openai body': [endless('"', 'a', 200, 'application/json'), /more than 8 MiB in one piece/],
  'openai calls': [endless('', fragment({ name: 'a' })), /more than 32 calls/],
  'openai arguments': [endless(fragment({ name: 'a' }), fragment({ arguments: WORDS })), /limit of 1000000/],
};

test('a model that never ends is cut off at the limit that it passes', async () => {
  let open = 0;
  const base_url = await serveOnLoopback(async (request, response) => {
    if (request.url === '/v1/models') return void response.end('[{"id":"model"}]');
    const { model, messages }: any = await json(request);
    open += 1;
    response.on('close', () => open--);
    if (request.url !== '/api/show') return REPLIES[messages.at(-1).content]![0](response);
    if (model === 'endless') return endless('"', 'a')(response);
    response.end('{"capabilities":["completion","tools"]}');
  });
  const agents = [
    ...['ollama', 'openai'].map((id) => ({ id, model: { provider: id, name: 'model', base_url } })),
    { id: 'described', model: { name: 'endless', base_url } },
  ];
  const engine = await cappedEngine(() => undefined, { lead: 'ollama', agents });
  await engine.call('team.activate', { path: engine.team_path });
  const errorOf = async (to: string, prompt?: string) =>
    (await engine.finish(await engine.begin(to, prompt))).error;
  for (const [name, [, refusal]] of Object.entries(REPLIES))
    expect.soft((await errorOf(name.split(' ')[0]!, name))?.message, name).toMatch(refusal);
  expect((await errorOf('described'))?.message).toMatch(/more than 64 MiB in one piece/);
  await expect.poll(() => open, { message: 'connections left open' }).toBe(0);
  await engine.close();
});

const SKILLS = {
  'node.js': skillWith(
    'node',
    `if (how === 'result') return 'x'.repeat(50e6);
    if (how === 'nesting') return JSON.parse('['.repeat(500) + ']'.repeat(500));
    if (how === 'large') return context.broadcast('news', 'x'.repeat(50e6));
    if (how === 'note') return context.writeNote('key', 'x'.repeat(20_001));
    if (how === 'command') return (await context.shell.run('yes', { timeoutSeconds: 0.3 })).output;
    if (how === 'unawaited') for (;;) context.check('none');
    if (how === 'notes') for (let key = 0; ; key++) await context.writeNote(String(key), 'Note');
    if (how === 'rewrites') for (;;) await Promise.all(Array.from({ length: 100 }, () => context.writeNote('key', 'Note')));
    for (;;) await context.send({ receiver_id: 'python', performative: 'INFORM', content: { result: 'Hi' } });`,
  ),
  'python.py': pythonSkillWith(
    'python',
    'if how == "result": return "x" * 50_000_000',
    'if how == "large": return await self.agent.collaboration.broadcast("news", "x" * 50_000_000)',
    'await asyncio.gather(*(self.agent.llm.invoke("Hi") for _ in range(11_000)))',
  ),
};

const ENDINGS: [agent: string, how: string, refusal: RegExp][] = [
  ['node', 'result', /more than 1000000 characters/],
  ['node', 'nesting', /at most 64 levels/],
  ['node', 'large', /at most 8 MiB in one call/],
  ['node', 'note', /at most 20000 characters/],
  ['node', 'command', /characters left out/],
  ['node', 'unawaited', /at most 10000 calls/],
  ['node', 'notes', /at most 200 notes/],
  ['node', 'rewrites', /at most 5000 times/],
  ['python', 'result', /more than 1000000 characters/],
  ['python', 'large', /at most 8 MiB in one call/],
  ['python', 'unawaited', /at most 10000 calls/],
];

test('a skill that never ends, or gives too much, is stopped at the limit that it passes', async () => {
  const agents = ['node', 'python'].map((id) => ({ id, skills: [id], abilities: ['notes', 'broadcast'] }));
  const engine = await cappedEngine(
    (asked) =>
      asked.agent ? (asked.results[0] ?? [call(asked.agent, { how: asked.task })]) : sleep(50, 'Hello.'),
    { lead: 'node', agents, edges: [{ from: 'node', to: 'python' }] },
    SKILLS,
  );
  await engine.call('team.activate', { path: engine.team_path });
  for (const [agent, how, refusal] of ENDINGS) {
    const { answer, error } = await engine.finish(await engine.begin(agent, how));
    expect.soft(answer ?? error?.message, `${agent} ${how}`).toMatch(refusal);
  }
  const flood = await engine.begin('node', 'messages');
  await expect.poll(async () => (await engine.get(flood)).status).toBe('paused');
  expect(await engine.call('run.waiting', {})).toMatchObject([{ run_id: flood, wait: 'limit' }]);
  await engine.close();
});
