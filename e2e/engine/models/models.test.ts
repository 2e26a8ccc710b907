import { expect, test } from 'vitest';
import { message } from '../../../src-main/domain/parts';
import { shortenedTexts } from '../../../src-main/domain/run/shortened';
import { startTeam } from '../../kit/engine-driver';
import { ask, gate, startModel } from '../../kit/scripted-model';

const SOLO = { agents: ['pm'] };
const PAIR = { agents: ['pm', 'worker'], edges: ['pm>worker'] };
const status = (code: number, error: string) => (response: any) =>
  response.writeHead(code, { 'content-type': 'application/json' }).end(JSON.stringify({ error }));

test('a server that is down and a model that is missing are told apart, by the check and by a run', async () => {
  const stopped = await startModel(() => undefined);
  await stopped.close();
  const team = await startTeam(SOLO, () => undefined);
  for (const [model, expected] of [
    [{ base_url: stopped.url }, { code: 'model_server_down', command: 'ollama serve' }],
    [{ name: 'llama3:8b' }, { code: 'model_missing', command: 'ollama pull llama3:8b' }],
    [{ name: 'x; rm -rf ~' }, { code: 'model_missing' }],
    [{ name: 'scripted-plain', tool_mode: 'native' }, { code: 'model_no_tools' }],
  ] as const) {
    team.writeTeam({ ...PAIR, model });
    const { problems } = await team.api.call('models.check', { team_path: team.path });
    expect(problems).toMatchObject([{ ...expected, agent_ids: ['pm', 'worker'] }]);
    expect(problems[0]!.command ?? '').not.toContain('rm');
    expect(await team.run()).toMatchObject({ status: 'failed', error: expected });
  }
});

test('the address works with or without a scheme, /v1 or a final slash', async () => {
  const team = await startTeam(SOLO, () => 'Hi');
  for (const base_url of [
    `127.0.0.1:${team.model.port}`,
    `${team.model.url}/`,
    `${team.model.url}/v1`,
    `127.0.0.1:${team.model.port}/v1/`,
  ]) {
    team.writeTeam({ ...SOLO, model: { base_url } });
    expect(await team.api.call('models.check', { team_path: team.path })).toEqual({
      model: 'scripted',
      problems: [],
    });
    expect((await team.run()).answer).toBe('Hi');
  }
});

test("with no model named, the server's first chat model serves, and an agent's own model overrides key by key", async () => {
  const models = { embedder: ['embedding'], plain: ['completion'], able: ['completion', 'tools'] };
  const agents = ['pm', { id: 'worker', model: { name: 'plain' } }];
  const team = await startTeam(
    { ...PAIR, agents, model: { name: undefined, temperature: 0.1 } },
    ({ agent, results }) => (agent === 'pm' && results.length === 0 ? [ask('worker', 'Go')] : 'ok'),
    { models },
  );
  await team.run();
  expect(team.model.calls.map(({ body }) => [body.model, body.options.temperature, body.truncate])).toEqual([
    ['able', 0.1, false],
    ['plain', 0.1, false],
    ['able', 0.1, false],
  ]);
});

test('an HTTP 500 and an error in mid-stream are retried, and no half answer is kept', async () => {
  const team = await startTeam(SOLO, () => {
    const midStream = (response: any) =>
      response.end('{"message":{"content":"Half an ans"},"done":false}\n{"error":"runner crashed"}\n');
    return [status(500, 'oops'), midStream, 'A whole answer'][team.model.calls.length - 1];
  });
  const run = await team.run();
  expect(run.answer).toBe('A whole answer');
  expect(JSON.stringify(run.events) + team.model.calls[2]!.prompt).not.toContain('Half an ans');
});

test('an empty reply is not an answer: it is retried, then tried constrained, then named', async () => {
  const team = await startTeam(
    PAIR,
    () => (response) => response.end('{"message":{"content":""},"done":true}\n'),
  );
  expect(await team.run()).toMatchObject({ status: 'failed', error: { code: 'model_empty_reply' } });
  expect(team.model.calls.map(({ body }) => (body.format ? 'constrained' : 'native'))).toEqual([
    'native',
    'native',
    ...Array(4).fill('constrained'),
  ]);
});

test('auto mode turns to constrained when the server refuses tools after all', async () => {
  const team = await startTeam(PAIR, ({ agent, tools, results }) => {
    if (tools.length > 0) return status(400, 'scripted does not support tools');
    return agent === 'pm' && results.length === 0 ? [ask('worker', 'Go')] : 'ok';
  });
  expect((await team.run()).talk).toContain('worker INFORM pm');
});

test('a call that the model writes as text is made, not given as the answer', async () => {
  const stray =
    '<tool_call>{"name": "send_collaboration_request", "arguments": {"target_agent_id": "worker", "task": "Go"}}</tool_call>';
  const team = await startTeam(PAIR, ({ agent, results }) =>
    agent === 'pm' && results.length === 0 ? stray : 'ok',
  );
  expect(await team.run()).toMatchObject({
    answer: 'ok',
    talk: expect.arrayContaining(['worker INFORM pm']),
  });
});

test('a 20,000-token result is shortened for a 4,096-token context, and the task and instructions are kept', async () => {
  const agents = [{ id: 'pm', instructions: 'KEEP THESE ORDERS' }, 'worker'];
  const long = `START ${'word '.repeat(16_000)}END`;
  const team = await startTeam({ ...PAIR, agents, model: { context_tokens: 4096 } }, ({ agent, results }) =>
    agent === 'worker' ? long : results.length === 0 ? [ask('worker', 'Go')] : 'ok',
  );
  const run = await team.run('KEEP THIS TASK');
  const { prompt } = team.callsOf('pm')[1]!;
  expect(prompt).toMatch(/KEEP THESE ORDERS[^]*KEEP THIS TASK[^]*START[^]*characters left out[^]*END/);
  expect(prompt.length).toBeLessThan(4096 * 3);
  expect(run.state.root!.steps.get('m1')!.input).toMatchObject({
    shortened: expect.stringContaining('shortened'),
  });
  expect(run.messages.some(({ content }) => content.result === long)).toBe(true);
  const { messages } = team.callsOf('pm').at(-1)!.body;
  expect(
    shortenedTexts(
      run.state.root!,
      messages.map(({ role, content }: any) => message(role, content)),
      String,
    ),
  ).toEqual([{ source: 'The answer of worker', text: long }]);
});

test('calls to one server queue across agents, and the trace shows who waits', async () => {
  const release = gate();
  const team = await startTeam(
    { agents: ['pm', 'a', 'b'], edges: ['pm>a', 'pm>b'], model: { concurrency: 1 } },
    async ({ agent, results }) => {
      if (agent === 'pm') return results.length === 0 ? [ask('a', 'One'), ask('b', 'Two')] : 'ok';
      return release.opened.then(() => 'ok');
    },
  );
  const id = await team.start();
  await expect
    .poll(async () => (await team.events(id)).filter(({ type }) => type === 'step_queued'))
    .toHaveLength(1);
  await expect.poll(() => team.model.calls).toHaveLength(2);
  release.open();
  expect((await team.finish(id)).status).toBe('completed');
});
