import type { ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import { Agent, fetch } from 'undici';
import { expect, onTestFinished, test } from 'vitest';
import { message, textIn } from '../../../src-main/domain/parts';
import { openSteps } from '../../../src-main/domain/run/task';
import { providerFor } from '../../../src-main/models/provider';
import { resolveModel } from '../../../src-main/models/settings';
import { startTeam } from '../../kit/engine-driver';
import { ask, call, gate, startModel } from '../../kit/scripted-model';
import { capabilitiesOf } from '../../kit/servers/model-service';
import { serveOnLoopback } from '../../kit/temporary';

const PAIR = { agents: ['pm', 'worker'], edges: ['pm>worker'] };

const LATE_REPLY = {
  ollama: `${JSON.stringify({ message: { content: 'Late' }, done: true })}\n`,
  openai: `data: ${JSON.stringify({ choices: [{ delta: { content: 'Late' }, finish_reason: 'stop' }] })}\n\ndata: [DONE]\n\n`,
};

// Ollama holds back its headers until the first token. Others send them at once, and then fall silent.
test.each([
  ['ollama', 'headers', 'UND_ERR_HEADERS_TIMEOUT'],
  ['ollama', 'a body', 'UND_ERR_BODY_TIMEOUT'],
  ['openai', 'headers', 'UND_ERR_HEADERS_TIMEOUT'],
  ['openai', 'a body', 'UND_ERR_BODY_TIMEOUT'],
] as const)(
  'a call to %s outlasts 300 s without %s, by the clock that ends a plain fetch',
  async (kind, lacking, code) => {
    const waiting: ServerResponse[] = [];
    const base_url = await serveOnLoopback((_, response) => {
      response.setHeader('content-type', 'text/event-stream');
      if (lacking === 'a body') response.flushHeaders();
      waiting.push(response);
    });
    const provider = await providerFor(resolveModel({ provider: kind, name: 'slow', base_url }));
    const reply = provider.chat({
      capabilities: capabilitiesOf('slow'),
      messages: [message('user', 'Hi')],
      signal: new AbortController().signal,
      onText() {},
    });
    await expect.poll(() => waiting).toHaveLength(1);
    let ending: string | undefined;
    void fetch(base_url, { dispatcher: new Agent() })
      .then((response) => response.text())
      .catch((error) => (ending = error.cause.code));
    await expect.poll(() => waiting).toHaveLength(2);
    // The plain fetch began later, so the call has been silent for at least as long once that one gives up.
    const clock = createRequire(import.meta.url)('undici/lib/util/timers.js');
    await expect.poll(() => (clock.tick(120_000), ending)).toBe(code);
    waiting[0]!.end(LATE_REPLY[kind]);
    expect(textIn((await reply).parts)).toBe('Late');
  },
);

test('an agent that waits for a silent server stays online, with its call open', async () => {
  const release = gate();
  const team = await startTeam({ agents: ['pm'] }, () => release.opened.then(() => 'Late'));
  const id = await team.start();
  await expect.poll(() => team.model.calls).toHaveLength(1);
  expect(await team.registry()).toMatchObject([{ status: 'online', restarts: 0 }]);
  expect(openSteps((await team.state(id)).root!)).toMatchObject([{ input: { model: 'scripted' } }]);
  release.open();
  expect((await team.finish(id)).answer).toBe('Late');
});

test('an error body without a content type is read, not shown raw', async () => {
  const team = await startTeam(
    PAIR,
    () => (response) => response.writeHead(400).end('{"error":"bad template"}'),
  );
  expect((await team.run()).error!.message).toMatch(/HTTP 400: bad template$/);
});

test('the rest of a shortened result can be read, and reading only adds to the prompt', async () => {
  const long = `${'word '.repeat(8000)}NEEDLE ${'word '.repeat(8000)}`;
  const team = await startTeam({ ...PAIR, model: { context_tokens: 4096 } }, ({ agent, results }) => {
    if (agent === 'worker') return long;
    if (results.length === 0) return [ask('worker', 'Go')];
    const { text } = JSON.parse(/read_more (\{.*?\})/.exec(JSON.parse(results[0]!).response)![1]!);
    return results.length === 1 ? [call('read_more', { text, from: 39_900 })] : 'ok';
  });
  await team.run();
  const [first, second, third] = team.callsOf('pm');
  expect([first, second].map((one) => one!.tools.includes('read_more'))).toEqual([false, true]);
  expect(second!.prompt).not.toContain('NEEDLE');
  expect(third!.results[1]).toContain('NEEDLE');
  expect(third!.prompt.startsWith(second!.prompt)).toBe(true);
});

test('a pool shares calls, and carries on when a server goes', async () => {
  const both = gate();
  const other = await startModel(() => (both.open(), 'ok'));
  onTestFinished(() => other.close());
  const team = await startTeam(
    { agents: ['pm', 'a', 'b'], edges: ['pm>a', 'pm>b'], model: { concurrency: 1, pool: [other.url] } },
    ({ agent, results }) =>
      agent === 'pm' && results.length === 0
        ? [ask('a', 'One'), ask('b', 'Two')]
        : both.opened.then(() => 'ok'),
  );
  expect((await team.run()).status).toBe('completed');
  expect(other.calls).toHaveLength(1);

  team.writeTeam({ agents: ['a'], model: { base_url: other.url, pool: [team.model.url] } });
  await other.close();
  const run = await team.run();
  expect(run.answer).toBe('ok');
  expect([...run.state.root!.steps.values()].at(-1)!.input).toMatchObject({ server: team.model.url });
});
