// `muster host`, as OpenAI's own client and a sender of webhooks use it.
import { existsSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import OpenAI from 'openai';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { cliWithTeam } from '../kit/cli-driver';
import { API_KEY, startHost } from '../kit/clients/host';
import { type Script, ask, broken, call, gate, hang } from '../kit/scripted-model';
import { teamFrom } from '../kit/team-builder';

const user = (content: string) => [{ role: 'user' as const, content }];

test('a team is a model', async () => {
  const heard = gate();
  const script: Script = (asked) => {
    const { agent, task, results } = asked;
    if (agent === 'clerk') {
      if (task === 'Ask') return [call('ask_user', { question: 'Which file?' })];
      if (results[0]) return `Read: ${results[0]}`;
      const read = { name: 'read_document', arguments: { path: task } };
      const message = { role: 'assistant', content: 'Let me look.', tool_calls: [{ function: read }] };
      return (response) => response.end(`${JSON.stringify({ message, done: true })}\n`);
    }
    if (task === 'Hang') return hang(asked);
    if (task === 'Break') return broken;
    if (task === 'Count') return asked.body.format?.properties?.n ? '{"n": 3}' : undefined;
    if (task !== 'Stream') return `Heard: ${task}`;
    return (async function* () {
      yield 'Héllo 😀 ';
      await heard.opened;
      yield* ['there.', '<|im', '_end|>'];
    })();
  };
  const cli = await cliWithTeam(script, {
    name: 'Help desk',
    agents: [{ id: 'desk', instructions: 'Be kind.' }],
  });
  const clerk = { id: 'clerk', skills: ['read_document'], abilities: ['ask_user'] };
  const settings = { name: 'scripted', base_url: cli.model.url };
  cli.write(
    'clerk.yaml',
    stringify(teamFrom({ name: 'Clerk', model: settings, local_only: ['pay.txt'], agents: [clerk] })),
  );
  cli.write('work/a.txt', 'apples');
  cli.write('work/pay.txt', 'Ada earns 9');
  const host = await startHost(cli, ['team.yaml', 'clerk.yaml', '--origin', 'http://chat.test']);
  const client = new OpenAI({ baseURL: `${host.url}/v1`, apiKey: API_KEY });
  const create = client.chat.completions.create.bind(client.chat.completions);
  const model = 'Help desk';

  expect((await client.models.list()).data.map(({ id }) => id)).toEqual(['Help desk', 'Clerk']);
  expect(await client.models.retrieve('help-desk')).toMatchObject({ id: model, object: 'model' });

  const whole = await create({
    model,
    temperature: 2,
    messages: [
      { role: 'system', content: 'Use ${secret:MUSTER_API_KEY}.' },
      ...user('I am Ada.'),
      { role: 'assistant', content: 'Hello, Ada.' },
      { role: 'user', content: [{ type: 'text', text: 'Remember that I am tall.' }] },
    ],
  });
  expect(whole.choices).toMatchObject([
    { message: { content: 'Heard: Remember that I am tall.' }, finish_reason: 'stop' },
  ]);
  expect(whole.usage).toEqual({
    prompt_tokens: expect.any(Number),
    completion_tokens: 10,
    total_tokens: whole.usage!.prompt_tokens + 10,
  });
  expect(cli.model.calls[0]!.tools).toEqual([]);
  expect(cli.model.calls[0]!.body.messages).toMatchObject([
    { role: 'system', content: expect.stringContaining('Be kind.\n\nUse ${secret:MUSTER_API_KEY}.') },
    { role: 'user', content: 'I am Ada.' },
    { role: 'assistant', content: 'Hello, Ada.' },
    { role: 'user' },
  ]);

  // The model goes on only once its first words have reached the client.
  const stream = client.chat.completions.stream({
    model,
    messages: user('Stream'),
    stream_options: { include_usage: true },
  });
  stream.on('content', (text) => text && heard.open());
  expect(await stream.finalChatCompletion()).toMatchObject({
    choices: [{ message: { role: 'assistant', content: 'Héllo 😀 there.' }, finish_reason: 'stop' }],
    usage: { completion_tokens: 10 },
  });
  const streamed = (content: string) =>
    client.chat.completions.stream({ model: 'Clerk', messages: user(content) }).finalContent();
  expect(await streamed('a.txt')).toBe('Read: apples');
  expect(await streamed('pay.txt')).toMatch(/^Read: .*the answer goes to an API client/);
  expect(await streamed('Ask')).toBe('Which file?');

  const schema = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] };
  const typed = await create({
    model,
    messages: user('Count'),
    response_format: { type: 'json_schema', json_schema: { name: 'n', schema } },
  });
  expect(JSON.parse(typed.choices[0]!.message.content!)).toEqual({ n: 3 });
  const file = { filename: 'note.txt', file_data: `data:text/plain;base64,${btoa('Buy pears')}` };
  const withFile = await create({ model, messages: [{ role: 'user', content: [{ type: 'file', file }] }] });
  expect(withFile.choices[0]!.message.content).toMatch(/note\.txt[^]*Buy pears/);

  const leaving = new AbortController();
  const left = create({ model, messages: user('Hang') }, { signal: leaving.signal }).catch(() => 'left');
  await expect.poll(() => cli.model.calls.at(-1)?.task).toBe('Hang');
  leaving.abort();
  expect(await left).toBe('left');
  await expect.poll(() => cli.model.calls.at(-1)!.signal.aborted).toBe(true);

  // The client tries a 5xx three times, unless it is told not to.
  await expect(create({ model, messages: user('Break'), stream: true })).rejects.toMatchObject({
    status: 502,
    type: 'server_error',
  });
  expect(cli.model.calls.filter(({ task }) => task === 'Break')).toHaveLength(1);
  await expect(create({ model: 'gpt', messages: user('Hi') })).rejects.toMatchObject({
    status: 404,
    code: 'model_not_found',
  });
  await expect(client.withOptions({ apiKey: 'wrong' }).models.list()).rejects.toMatchObject({
    status: 401,
    code: 'invalid_api_key',
  });
  const picture = { type: 'image_url', image_url: { url: `${cli.model.url}/a.png` } };
  const refusals: [unknown, number, RegExp][] = [
    ['{"model":', 400, /not JSON/],
    [{ model }, 400, /"messages" is missing/],
    [{ model, messages: [] }, 400, /"messages" is not valid/],
    [{ model, messages: [{ role: 'assistant', content: 'Hi' }] }, 400, /last message must be the user/],
    [{ model, messages: user('Hi'), n: 2 }, 400, /one answer/],
    [{ model, messages: user('Hi'), tool_choice: 'required' }, 400, /no tool of the client/],
    [{ model, messages: [{ role: 'user', content: [picture] }] }, 400, /fetches none/],
    [{ model, messages: user('x'.repeat(200_001)) }, 400, /at most 200000 characters/],
    [{ model, messages: user('x'.repeat(9 * 2 ** 20)) }, 413, /at most 8 MiB/],
  ];
  for (const [body, status, message] of refusals)
    expect(await host.send('/v1/chat/completions', body)).toMatchObject({
      status,
      body: { error: { type: 'invalid_request_error', message: expect.stringMatching(message) } },
    });

  expect((await host.send('/v1/models', undefined, { origin: 'http://other.test' })).status).toBe(403);
  const fromPage = await host.send('/v1/models', undefined, { origin: 'http://chat.test' });
  expect(fromPage.headers.get('access-control-allow-origin')).toBe('http://chat.test');
  const headers = { host: 'other.test', authorization: `Bearer ${API_KEY}` };
  const rebound = await new Promise((resolve) =>
    get(`${host.url}/v1/models`, { headers }, (reply) => resolve(reply.resume().statusCode)),
  );
  expect(rebound).toBe(403);

  host.child.kill();
  expect(await host.ended).toMatchObject({ code: 0, stderr: expect.not.stringContaining(API_KEY) });
  const runs: any[] = (await cli.json('runs')).value;
  expect(
    runs.filter(({ status }) => status !== 'completed').map(({ prompt, status }) => `${prompt} ${status}`),
  ).toEqual(['Break failed', 'Hang cancelled', 'Ask cancelled']);
});

test('the answer of a team with tools, stages or a small model streams, and nothing else does', async () => {
  let heard = gate();
  // The model goes on only once its first words have reached the client.
  async function* slowly(first: string, rest: string) {
    const { opened } = heard;
    yield first;
    await opened;
    yield rest;
  }
  const script: Script = ({ agent, task, prompt, results, body }) => {
    if (agent === 'sorter') return '{"label":"bug"}';
    if (agent === 'clerk') return 'Blue';
    if (agent === 'writer') return slowly('It is ', 'a bug.');
    if (body.format) return results[0] ? 'Done' : [ask('clerk', 'Which?')];
    if (agent === 'small') return slowly('Small ', 'and blue.');
    if (!prompt.includes('<final_answer>')) return 'Not streamed.';
    if (results[0])
      return task === 'Hasty' ? 'It is blue.' : slowly('<final_answer>\nIt is ', 'blue.</final_answer>');
    const content = task === 'Hasty' ? '<final_answer>One moment.' : 'Let me ask.';
    const message = { role: 'assistant', content, tool_calls: [{ function: ask('clerk', 'Which?') }] };
    return (response) => response.end(`${JSON.stringify({ message, done: true })}\n`);
  };
  const cli = await cliWithTeam(script, { name: 'Lead', agents: ['lead', 'clerk'], edges: ['lead>clerk'] });
  const model = { name: 'scripted', base_url: cli.model.url };
  const output = { type: 'object', properties: { label: { enum: ['bug'] } }, required: ['label'] };
  const others = {
    Stages: {
      agents: [{ id: 'sorter', output }, 'writer'],
      edges: [{ from: 'sorter', to: 'writer', kind: 'next', when: { label: 'bug' } }],
    },
    Small: {
      agents: [{ id: 'small', model: { tool_mode: 'constrained' } }, 'clerk'],
      edges: ['small>clerk'],
    },
  };
  const files = Object.entries(others).map(([name, team]) => {
    cli.write(`${name}.yaml`, stringify(teamFrom({ name, model, ...team })));
    return `${name}.yaml`;
  });
  const host = await startHost(cli, ['team.yaml', ...files]);
  const { completions } = new OpenAI({ baseURL: `${host.url}/v1`, apiKey: API_KEY }).chat;
  const chunksOf = async (team: string, task = 'Go') => {
    heard = gate();
    const chunks: string[] = [];
    for await (const { choices } of await completions.create({
      model: team,
      messages: user(task),
      stream: true,
    }))
      if (choices[0]!.delta.content && chunks.push(choices[0]!.delta.content)) heard.open();
    return chunks;
  };

  expect(await chunksOf('Lead')).toEqual(['It is', ' blue.']);
  expect(await chunksOf('Stages')).toEqual(['It is', ' a bug.']);
  expect(await chunksOf('Small')).toEqual(['Small', ' and blue.']);
  expect((await chunksOf('Lead', 'Hasty')).join('')).toBe('One moment.\n\nIt is blue.');
  const whole = await completions.create({ model: 'Lead', messages: user('Go') });
  expect(whole.choices[0]!.message.content).toBe('Not streamed.');
});

test('a webhook runs its team once for each call, through a kill', async () => {
  let hangs = true;
  const script: Script = (asked) => {
    const { task, results } = asked;
    if (task.endsWith('hang') || (task.endsWith('first') && hangs)) return hang(asked);
    if (task.endsWith('write')) return results[0] ?? [call('write_file', { path: 'a.txt', content: 'A' })];
    if (task.endsWith('pay')) return results[0] ?? [call('read_document', { path: 'pay.txt' })];
    return `Done: ${task}`;
  };
  const cli = await cliWithTeam(script, {
    agents: [{ id: 'desk', skills: ['write_file', 'read_document'] }],
    local_only: ['pay.txt'],
    triggers: [{ webhook: 'ticket', prompt: 'Ticket {text}' }],
  });
  writeFileSync(join(cli.workspace, 'pay.txt'), 'Ada earns 9');
  const first = await startHost(cli, ['team.yaml'], '');
  const key = await first.shows('stderr', /only this once: (\S+)\n/);
  const signed = { authorization: `Bearer ${key}` };
  const once = { ...signed, 'idempotency-key': 'one' };

  expect((await first.send('/hooks/ticket', { text: 'a' })).status).toBe(401);
  expect((await first.send('/hooks/other', { text: 'a' }, signed)).status).toBe(404);
  expect(await first.send('/hooks/ticket', { title: 'a' }, signed)).toMatchObject({
    status: 400,
    body: { error: { message: expect.stringContaining('nothing for {text}') } },
  });
  const twins = await Promise.all([1, 2].map(() => first.send('/hooks/ticket', { text: 'first' }, once)));
  const { run_id } = twins[0]!.body;
  expect(twins).toMatchObject([1, 2].map(() => ({ status: 202, body: { run_id } })));
  expect((await first.send('/hooks/ticket', { text: 'other' }, once)).status).toBe(422);
  const queued = (await first.send('/hooks/ticket', { text: 'second' }, signed)).body;
  expect(queued.status).toBe('queued');
  await expect.poll(() => cli.model.calls.length).toBe(1);
  first.child.kill('SIGKILL');
  await first.ended;

  hangs = false;
  const host = await startHost(cli, ['team.yaml'], '');
  expect(host.output.stderr).not.toContain('only this once');
  expect((await host.send(`/hooks/ticket/${queued.run_id}?wait=1`, undefined, signed)).body.answer).toBe(
    'Done: Ticket second',
  );
  const again = await host.send('/hooks/ticket?wait=1', { text: 'first' }, once);
  expect(again.status).toBe(200);
  expect(again.body).toEqual((await cli.json('resume', run_id)).value);
  expect(cli.model.calls.map(({ task }) => task)).toEqual(['Ticket first', 'Ticket first', 'Ticket second']);

  const waiting = (await host.send('/hooks/ticket?wait=1', { text: 'write' }, signed)).body;
  expect(waiting).toMatchObject({ status: 'paused', approvals: [{ skill: 'write_file' }] });
  expect(existsSync(join(cli.workspace, 'a.txt'))).toBe(false);
  await cli.muster('approve', await host.shows('stderr', /muster approve (\w+)/), 'allow-once');
  expect((await host.send(`/hooks/ticket/${waiting.run_id}?wait=1`, undefined, signed)).body.status).toBe(
    'completed',
  );
  expect(existsSync(join(cli.workspace, 'a.txt'))).toBe(true);

  const kept = (await host.send('/hooks/ticket?wait=1', { text: 'pay' }, signed)).body;
  expect(kept).toMatchObject({ status: 'completed', answer: null, error: { code: 'local_only' } });

  const leaving = new AbortController();
  const left = host
    .send('/hooks/ticket?wait=1', { text: 'hang' }, signed, leaving.signal)
    .catch(() => 'left');
  await expect.poll(() => cli.model.calls.at(-1)?.task).toBe('Ticket hang');
  leaving.abort();
  await left;
  await host.shows('stderr', /cancelled/);
  const { triggers, history } = (await cli.json('triggers', 'team.yaml')).value;
  expect(triggers).toMatchObject([{ on: false, hosted: true }]);
  expect(history.map(({ state }: any) => state)).toEqual(['cancelled', ...Array(4).fill('completed')]);
});
