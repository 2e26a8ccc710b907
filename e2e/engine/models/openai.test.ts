import { once } from 'node:events';
import { readFileSync, readdirSync } from 'node:fs';
import { type ServerResponse, createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { usageOfRun } from '../../../src-main/domain/run/usage';
import { startTeam } from '../../kit/engine-driver';
import { serveOnLoopback } from '../../kit/temporary';

type Answer = object[] | ((response: ServerResponse) => void);

const delta = (piece: object, finish_reason?: string) => ({ choices: [{ delta: piece, finish_reason }] });
const USAGE = { choices: [], usage: { prompt_tokens: 1000, completion_tokens: 100 } };
const says = (content: string) => [delta({ content }), delta({}, 'stop'), USAGE];
const refuses =
  (status: number, message: string, headers = {}) =>
  (response: ServerResponse) =>
    void response.writeHead(status, headers).end(JSON.stringify({ error: { message } }));
const isLead = (body: any) => body.messages[0].content.includes('(id: pm)');

/** A loopback server with OpenAI's API, and a team of `pm` and `worker` that uses it. */
async function openai(script: (body: any, count: number) => Answer, model: object = {}) {
  const calls: { body: any; key?: string; at: number }[] = [];
  const url = await serveOnLoopback(async (request, response) => {
    if (request.url === '/v1/models' && request.headers.authorization === 'Bearer chat-only')
      return refuses(403, 'Missing scope: model.read')(response);
    if (request.url === '/v1/models') return response.end('{"data":[{"id":"text-embed"},{"id":"chat"}]}');
    if (request.url !== '/v1/chat/completions') return response.writeHead(404).end('Not found');
    const body: any = await json(request);
    if (body.model !== 'chat') return refuses(404, `The model ${body.model} does not exist`)(response);
    calls.push({ body, key: request.headers.authorization, at: Date.now() });
    const answer = script(body, calls.length);
    if (!Array.isArray(answer)) return answer(response);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(': waiting\r\n\r\n');
    for (const chunk of answer) response.write(`data: ${JSON.stringify(chunk)}\r\n\r\n`);
    response.end('data: [DONE]\r\n\r\n');
  });
  const base_url = new URL(url).host;
  const sketch = (more: object) => ({
    agents: ['pm', 'worker'],
    edges: ['pm>worker'],
    model: { provider: 'openai', name: 'chat', base_url, ...model, ...more },
  });
  const team = await startTeam(sketch({}), () => undefined);
  const check = (more: object) => {
    team.writeTeam(sketch(more));
    return team.api.call('models.check', { team_path: team.path });
  };
  return { ...team, calls, base_url, check, sketch };
}

test('tool calls come in fragments and go back with ids, and thinking, tokens and cost are kept', async () => {
  const fragment = (index: number, part: object, id?: string) =>
    delta({ tool_calls: [{ index, id, function: part }] });
  const name = 'send_collaboration_request';
  const team = await openai(
    (body) => {
      if (!isLead(body)) return says(`<think>Easy.</think>\n\nDid ${body.messages[1].content}`);
      if (body.messages.length > 2) return [delta({ reasoning_content: 'Both are in.' }), ...says('Done')];
      return [
        fragment(0, { name, arguments: '{"target_agent_id":' }, 'a'),
        fragment(1, { name, arguments: '{"target_agent_id":"worker",' }, 'b'),
        fragment(0, { arguments: '"worker","task":"one"}' }),
        fragment(1, { arguments: '"task":"two"}' }),
        USAGE,
      ];
    },
    { price: { input: 2, output: 10 } },
  );
  const run = await team.run();
  expect(run.answer).toBe('Done');
  const [, , asked, ...results] = team.calls.at(-1)!.body.messages;
  expect(asked.tool_calls.map((one: any) => JSON.parse(one.function.arguments).task)).toEqual(['one', 'two']);
  expect(results.map((one: any) => one.tool_call_id)).toEqual(asked.tool_calls.map((one: any) => one.id));
  expect(results.map((one: any) => JSON.parse(one.content).response)).toEqual(['Did one', 'Did two']);
  expect(run.state.root!.steps.get('m1')!.outcome).toMatchObject({
    reply: { parts: [{ type: 'thinking', text: 'Both are in.' }, { type: 'text' }] },
  });
  const { total, agents } = usageOfRun(run.state);
  expect(total).toMatchObject({
    calls: 4,
    input_tokens: 4000,
    output_tokens: 400,
    cost: expect.closeTo(0.012, 6),
  });
  expect(agents.map(([id, { calls }]) => `${id} ${calls}`)).toEqual(['pm 2', 'worker 2']);
});

test('a server that refuses tools, a list at a schema’s top and two keys still serves', async () => {
  const team = await openai(
    ({ tools, response_format, stream_options, max_tokens }) => {
      if (stream_options) return refuses(422, 'Extra inputs are not permitted: stream_options');
      if (max_tokens) return refuses(400, "Use 'max_completion_tokens' instead.");
      if (tools) return refuses(400, '"auto" tool choice requires --enable-auto-tool-choice');
      if (response_format && response_format.json_schema.schema.type !== 'object')
        return refuses(400, 'The schema must be an object.');
      return [delta({ content: response_format ? '{"choice":"greeting"}' : 'Hello' }, 'stop')];
    },
    { max_reply_tokens: 50 },
  );
  const run = await team.run();
  expect(run.answer).toBe('Hello');
  expect(usageOfRun(run.state).total).toMatchObject({ calls: 2, estimated: true });
});

test('the key goes to its server and nowhere else, even when the server repeats it', async () => {
  const key = 'sk-test-0123456789';
  vi.stubEnv('MODEL_KEY', key);
  onTestFinished(() => void vi.unstubAllEnvs());
  const team = await openai(() => refuses(401, `Incorrect key: ${key}`), { api_key: '${env:MODEL_KEY}' });
  expect(await team.run()).toMatchObject({ status: 'failed', error: { code: 'model_key_refused' } });
  expect(team.calls.map((one) => one.key)).toEqual([`Bearer ${key}`]);
  await expect(team.api.call('settings.set', { default_model: { api_key: key } })).rejects.toThrow(
    'not the key',
  );
  await team.engine.close();
  for (const file of readdirSync(team.home, { withFileTypes: true }).filter((one) => one.isFile()))
    expect(readFileSync(join(team.home, file.name), 'latin1')).not.toContain(key);
});

test('a key that may not list the models can still use one that is named', async () => {
  vi.stubEnv('MODEL_KEY', 'chat-only');
  onTestFinished(() => void vi.unstubAllEnvs());
  const team = await openai(() => says('Hi'), { api_key: '${env:MODEL_KEY}' });
  expect((await team.run()).answer).toBe('Hi');
  expect((await team.check({ name: undefined })).problems).toMatchObject([{ code: 'model_key_refused' }]);
});

test('HTTPS_PROXY serves an https address, and leaves a plain one alone', async () => {
  const tunnels: unknown[] = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void (proxy.close(), vi.unstubAllEnvs()));
  for (const name of ['https_proxy', 'http_proxy'])
    vi.stubEnv(name, `http://127.0.0.1:${(proxy.address() as any).port}`);
  vi.stubEnv('no_proxy', '');
  const team = await openai(() => says('Hi'));
  expect((await team.check({})).problems).toEqual([]);
  await team.check({ base_url: `https://${team.base_url}` });
  expect(tunnels).toEqual([team.base_url]);
});

test('an HTTP 500 is retried, and so is an empty reply, until the failure is named', async () => {
  const team = await openai((_, count) =>
    count === 1 ? refuses(500, 'oops') : says(count === 2 ? 'Hi' : ''),
  );
  expect((await team.run()).answer).toBe('Hi');
  expect(await team.run()).toMatchObject({ status: 'failed', error: { code: 'model_empty_reply' } });
  expect(team.calls).toHaveLength(6);
});

test('a stream that breaks off is no answer, and a stop closes the connection', async () => {
  let closed = false;
  const team = await openai((_, count) => {
    if (count === 1)
      return (response) => response.end(`data: ${JSON.stringify(delta({ content: 'Half' }))}\n\n`);
    if (count === 2) return [delta({ content: 'Half' }), { error: { message: 'crashed' } }];
    return count === 3 ? says('Whole') : (response) => response.on('close', () => (closed = true));
  });
  expect((await team.run()).answer).toBe('Whole');
  const run_id = await team.start();
  await expect.poll(() => team.calls).toHaveLength(4);
  await team.api.call('run.stop', { run_id });
  await expect.poll(() => closed).toBe(true);
});

test('any form of the address works, and a wrong path, a wrong name and an overflow are named', async () => {
  const team = await openai(() => refuses(400, "This model's maximum context length is 10 tokens."));
  for (const end of ['', '/', '/v1', '/v1/', '/v1/chat/completions']) {
    const checked = await team.check({ name: '', base_url: `http://${team.base_url}${end}` });
    expect(checked).toEqual({ model: 'chat', problems: [] });
  }
  expect((await team.check({ name: 'other' })).problems).toMatchObject([{ code: 'model_missing' }]);
  expect((await team.check({ base_url: `${team.base_url}/x` })).problems[0]!.message).toContain(
    'API is not at',
  );
  await team.check({});
  expect((await team.run()).error).toMatchObject({ code: 'context_overflow' });
});
