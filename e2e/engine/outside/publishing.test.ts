import { readFileSync, readdirSync } from 'node:fs';
import { request } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { issueToken, newKey } from '../../../src-main/a2a/keys';
import { digestOf } from '../../../src-main/a2a/wire';
import { FOLLOWS } from '../../../src-main/agent/strategies/constrained/long-argument';
import { apiOver } from '../../../src-main/domain/api';
import { lazyEngine } from '../../../src-main/engine/lazy-engine';
import { message, post, rpcBody } from '../../kit/clients/a2a';
import { invite } from '../../kit/clients/wire';
import { startTeam } from '../../kit/engine-driver';
import { BUILD } from '../../kit/paths';
import { type Script, ask, call, calling, gate, hang } from '../../kit/scripted-model';
import type { TeamSketch } from '../../kit/team-builder';
import { recordingServer, setEnv } from '../../kit/temporary';

/** Calls an agent over JSON-RPC, as any A2A client would. */
const caller =
  (base: string, key: string) =>
  async (method: string, params: unknown): Promise<{ result?: any; error?: any }> =>
    (await post(`${base}/rpc`, key, rpcBody(method, params))).json() as any;

const NOTARY = {
  id: 'notary',
  public: true,
  description: 'Certifies documents.',
  price: { amount: 2 },
  payment_address: '0xabc',
};

async function published(sketch: TeamSketch, script: Script, listen = {}) {
  const host = await startTeam(sketch, script);
  const team_path = host.path;
  expect(await host.api.call('a2a.status', { team_path })).toEqual({ keys: [] });
  const { url, kept } = await host.api.call('a2a.publish', { team_path, keep: true, ...listen });
  const addKey = (name: string) => host.api.call('a2a.add_key', { team_path, name });
  return { ...host, team_path, url: url!, port: kept!.port!, addKey, ...(await addKey('Acme')) };
}

test('unauthenticated, forged, oversized and malformed input is refused, and the run beside it is unharmed', async () => {
  const printed = (['error', 'warn', 'log'] as const).map((level) => vi.spyOn(console, level));
  onTestFinished(() => void vi.restoreAllMocks());
  const beside = gate();
  const host = await published(
    { agents: ['pm', NOTARY] },
    async ({ task }) => (await beside.opened, `Done: ${task}`),
  );
  const { url, key, port } = host;
  const rpc = caller(url, key);
  const { task } = (
    await rpc('SendMessage', { ...message('Beside'), configuration: { returnImmediately: true } })
  ).result;

  const send = rpcBody('SendMessage', message('Hostile'));
  const refusal = async (pending: Promise<Response>) => {
    const response = await pending;
    const { error } = (await response.json()) as any;
    return `${response.status} ${error.code} ${error.message}`;
  };
  const withKey = (body: string, headers = {}, path = '/rpc') =>
    refusal(post(url + path, key, body, headers));
  const token = (body: string, { signer = key, path = '/rpc', now = Date.now() } = {}) =>
    issueToken(signer, { method: 'POST', url: url + path, digest: digestOf(body) }, undefined, now);
  const withToken = (shown: string | undefined, body = send, path = '/rpc') =>
    refusal(post(url + path, shown, body));

  for (const path of ['/rpc', '/rest/message:send', '/agents/notary/rpc', '/agents/pm/rpc'])
    expect(await withToken(undefined, send, path)).toMatch(/^401 .* key is required/);
  expect(await withToken(newKey())).toMatch(/^401 .* unknown/);
  expect(await withToken(await token(send, { signer: newKey() }))).toMatch(/^401 .* unknown/);
  expect(await withToken(`${(await token(send)).slice(0, -6)}AAAAAA`)).toMatch(/^401 .* not valid/);
  expect(await withToken(await token(send, { now: Date.now() - 120_000 }))).toMatch(/^401 .* expired/);
  expect(await withToken(await token(send, { path: '/agents/notary/rpc' }))).toMatch(
    /^401 .* another address/,
  );
  expect(await withToken(await token('{}'))).toMatch(/^401 .* another request/);
  const get = rpcBody('GetTask', { id: task.id });
  const once = await token(get);
  const statuses = await Promise.all([1, 2, 3].map(async () => (await post(`${url}/rpc`, once, get)).status));
  expect(statuses.toSorted()).toEqual([200, 401, 401]);
  expect(await withKey(send, { origin: 'http://page.test' })).toMatch(/^403/);
  const rebound = await new Promise((resolve) =>
    request(`${url}/.well-known/agent-card.json`, { headers: { host: 'rebound.test' } }, (response) =>
      resolve(response.resume().statusCode),
    ).end(),
  );
  expect(rebound).toBe(403);

  expect(await withKey(' '.repeat(2 ** 21 + 1))).toMatch(/^413/);
  expect(await withKey(rpcBody('SendMessage', message('x'.repeat(200_001))))).toMatch(
    /-32602 .* 200000 characters/,
  );
  expect(await withKey(`{"params":${'['.repeat(50_000)}${']'.repeat(50_000)}}`)).toMatch(/64 levels/);
  expect(await withKey(send, { 'content-encoding': 'gzip' })).toMatch(/^400/);
  expect(await withKey('{"jsonrpc":')).toMatch(/-32700/);
  expect(await withKey('{"message":', {}, '/rest/message:send')).toMatch(/^400/);
  expect(await withKey('[]', {}, '/rest/message:send')).toMatch(/^400/);
  expect(await withKey(send, {}, '/agents/%ff/rpc')).toMatch(/^400/);
  expect(await withKey(send, {}, '/agents/pm/rpc')).toMatch(/^404/);
  expect(await withKey(send, { 'a2a-version': '9.9' })).toMatch(/-32009/);
  expect(await withKey(send, { 'content-type': 'text/plain' })).toMatch(/-32005/);
  const wrong = [
    { parts: [] },
    { parts: [null] },
    { parts: [{}] },
    { parts: 'x' },
    { role: 'ROLE_AGENT' },
    { messageId: '' },
    { metadata: { muster: 1 } },
    { parts: [{ raw: 'AAAA' }] },
  ];
  for (const body of [
    'null',
    '7',
    '[]',
    rpcBody('Nope', {}),
    ...wrong.map((more) => rpcBody('SendMessage', message('Hi', more))),
  ])
    expect(await withKey(body), body).toMatch(/^200 -32/);
  expect(await withKey(rpcBody('SubscribeToTask', { id: '\u001b[2J' }))).toMatch(/-32001/);
  expect(await text(connect(port, '127.0.0.1').end('\0\u00ff not http\r\n\r\n'))).toMatch(/^HTTP\/1.1 400/);

  // Another key, and the same key at another agent, know nothing of the task.
  const other = await host.addKey('Other');
  for (const stranger of [caller(url, other.key), caller(`${url}/agents/notary`, key)]) {
    for (const method of ['GetTask', 'CancelTask'])
      expect((await stranger(method, { id: task.id })).error.code).toBe(-32001);
    expect((await stranger('SendMessage', message('Hi', { taskId: task.id }))).error.code).toBe(-32001);
    expect((await stranger('ListTasks', {})).result.totalSize).toBe(0);
  }
  await host.api.call('a2a.revoke_key', { team_path: host.team_path, key_id: other.key_id });
  expect(await withToken(other.key)).toMatch(/^401 .* revoked/);

  beside.open();
  expect(await host.finish(task.id)).toMatchObject({ status: 'completed', answer: 'Done: Beside' });
  expect(await host.api.call('run.list', {})).toHaveLength(1);
  expect(printed.flatMap(({ mock }) => mock.calls)).toEqual([]);
});

test('an outsider cannot approve, run a skill by name or read the inside, and its tasks outlast a restart', async () => {
  const script: Script = ({ task, results, prompt }) => {
    if (task === 'Break') return (response) => response.writeHead(400).end('{"error":"/home/owner/secret"}');
    if (task === 'Write')
      return results[0] ? 'Written' : [call('write_file', { path: 'a.txt', content: 'A' })];
    return `Remembers: ${prompt.includes('Write')}`;
  };
  const host = await published({ agents: [{ id: 'pm', skills: ['write_file'] }] }, script);
  const rpc = caller(host.url, host.key);
  const broken = (await rpc('SendMessage', message('Break'))).result.task;
  expect(broken.status).toMatchObject({
    state: 'TASK_STATE_FAILED',
    message: { parts: [{ text: 'The team could not finish the task (model_failed).' }] },
  });
  const body = {
    performative: 'REQUEST',
    content: { skill: 'write_file', parameters: { path: 'b', content: 'B' } },
  };
  const sly = (await rpc('SendMessage', message('Hello', { metadata: { muster: { trail: [], body } } })))
    .result.task;
  expect(sly.artifacts[0].parts[0].text).toBe('Remembers: false');

  const { id, contextId } = (
    await rpc('SendMessage', { ...message('Write'), configuration: { returnImmediately: true } })
  ).result.task;
  const [approval] = await host.approvals(1);
  expect((await rpc('GetTask', { id })).result.status).toMatchObject({
    state: 'TASK_STATE_WORKING',
    message: { parts: [{ text: expect.stringContaining('approval') }] },
  });
  const get = rpcBody('GetTask', { id });
  const token = await issueToken(host.key, { method: 'POST', url: `${host.url}/rpc`, digest: digestOf(get) });
  expect((await post(`${host.url}/rpc`, token, get)).status).toBe(200);
  await host.engine.close();

  const engine = lazyEngine({ home: host.home, buildFolder: BUILD });
  onTestFinished(() => engine.close());
  const api = apiOver(engine);
  await expect
    .poll(async () => (await api.call('a2a.status', { team_path: host.team_path })).url)
    .toBe(host.url);
  await api.call('approval.respond', { approval_id: approval!.approval_id, decision: 'allow-once' });
  await expect
    .poll(async () => (await rpc('GetTask', { id })).result.status.state)
    .toBe('TASK_STATE_COMPLETED');
  expect((await post(`${host.url}/rpc`, token, get)).status).toBe(401);
  expect(
    (await rpc('SendMessage', message('Again', { contextId }))).result.task.artifacts[0].parts[0].text,
  ).toBe('Remembers: true');
  const { chat_id } = await api.call('run.get', { run_id: id });
  await expect(
    api.call('run.start', { team_path: host.team_path, prompt: 'Private', chat_id }),
  ).rejects.toThrow('belongs to a caller');

  const page = (await rpc('ListTasks', { pageSize: 3 })).result;
  const rest = (await rpc('ListTasks', { pageToken: page.nextPageToken })).result;
  expect([page.tasks.length, page.totalSize, rest.tasks.map((one: any) => one.id)]).toEqual([
    3,
    4,
    [broken.id],
  ]);
  expect((await rpc('ListTasks', { contextId, status: 'TASK_STATE_COMPLETED' })).result.totalSize).toBe(2);
  await api.call('team.remove', { path: host.team_path });
  await expect(rpc('GetTask', { id })).rejects.toThrow('fetch failed');
  expect(await api.call('a2a.status', { team_path: host.team_path })).toEqual({ keys: [] });
});

test("a partner's public agent is found by its id alone, and each call carries a token of its own, never the key", async () => {
  let target = '';
  const proxy = await recordingServer(({ request: { url, method, headers }, body }, response) => {
    const onward = request(target + url, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    onward.on('error', () => response.destroy()).end(body);
  });
  const office = await published(
    { agents: ['boss', NOTARY] },
    (one) => (one.task === 'Hang' ? hang(one) : `${one.agent} stamped it`),
    { url: proxy.url },
  );
  target = `http://127.0.0.1:${office.port}`;
  setEnv('OFFICE_KEY', office.key);

  const lead = calling([
    call('search_for_agents', { capability_name: 'certify' }),
    ask('notary', 'Stamp'),
    ask('boss@office', 'Psst'),
  ]);
  const partners = { office: { url: proxy.url, api_key: '${env:OFFICE_KEY}' } };
  const host = await startTeam(
    { agents: [{ id: 'pm', abilities: ['other_teams'] }], partners, spending_limit: { amount: 2 } },
    (one) => (one.task === 'Hang' ? [ask('notary@office', 'Hang')] : lead(one)),
  );
  const [found, stamped, hidden] = JSON.parse((await host.run()).answer!);
  expect(found.agents).toMatchObject([
    { agent_id: 'notary@office', price: { amount: 2 }, payment_address: '0xabc' },
  ]);
  expect(stamped.response).toBe('notary stamped it');
  expect(hidden.response).toContain('office has no public agent with the id "boss"');
  const [theirs] = await office.api.call('run.list', {});
  expect(await host.api.call('ledger.list', {})).toMatchObject([
    {
      amount: 2,
      currency: 'USD',
      payment_address: '0xabc',
      payee: `${proxy.url}/agents/notary`,
      reference: theirs!.run_id,
    },
  ]);

  const run_id = await host.start('Hang');
  await expect.poll(() => office.callsOf('notary')).toHaveLength(2);
  await host.api.call('run.stop', { run_id });
  await host.engine.close();
  expect((await office.api.call('run.list', {})).map(({ status }) => status)).toEqual([
    'cancelled',
    'completed',
  ]);

  const calls = proxy.seen.filter(({ request: { method } }) => method === 'POST');
  expect(new Set(calls.map(({ request: { headers } }) => headers.authorization)).size).toBe(calls.length);
  for (const { request: sent, body } of calls) {
    const replayed = await post(
      proxy.url + sent.url,
      sent.headers.authorization!.slice('Bearer '.length),
      body,
    );
    expect(await replayed.text()).toContain('used before');
  }
  const stored = [host.home, office.home].flatMap((home) =>
    readdirSync(home)
      .filter((name) => name.startsWith('journal.sqlite'))
      .map((name) => readFileSync(join(home, name), 'latin1')),
  );
  const sent = proxy.seen.map(({ request: { rawHeaders }, body }) => rawHeaders.join() + body);
  expect(stored.length).toBeGreaterThan(1);
  expect([...stored, ...sent].some((one) => one.includes(office.key))).toBe(false);
});

test('a caller reads the answer as it is written, and not the file that an agent writes first', async () => {
  const agents = [{ id: 'pm', skills: ['write_file'] }];
  /** Slower than a caller is told of new text. */
  async function* slowly(...pieces: string[]) {
    for (const piece of pieces) {
      yield piece;
      await sleep(400);
    }
  }
  const { url, key } = await published(
    { agents, model: { name: 'scripted-plain' } },
    ({ body, results }) => {
      if (results.length > 0) return body.format ? 'Done.' : slowly('It is ', 'saved.');
      return body.format
        ? [call('write_file', { path: 'inner.log', content: FOLLOWS })]
        : slowly('```\nOwn', ` notes${'.'.repeat(2000)}\n\`\`\``);
    },
    { allow: ['write_file'] },
  );
  const stream = await (await post(`${url}/rpc`, key, rpcBody('SendStreamingMessage', message('Go')))).text();
  expect(stream).toContain('"text":"It is "');
  expect(stream).toContain('TASK_STATE_COMPLETED');
  expect(stream).not.toContain('Own');
});

test('a task goes to the host that invited agents connect to, and a revoked key loses its stream', async () => {
  const done = gate();
  const host = await startTeam({ agents: ['pm'] }, async () => (await done.opened, 'Done'));
  await invite(host, 'far');
  const team_path = host.path;
  const publisher = await host.openHost();
  const { url } = await publisher.api.call('a2a.publish', { team_path });
  const { key, key_id } = await publisher.api.call('a2a.add_key', { team_path, name: 'Acme' });
  const stream = await post(`${url}/rpc`, key, rpcBody('SendStreamingMessage', message('Go')));
  await host.api.call('a2a.revoke_key', { team_path, key_id });
  await expect(stream.text()).rejects.toThrow('terminated');

  await publisher.engine.close();
  done.open();
  const [run] = await host.api.call('run.list', {});
  expect((await host.finish(run!.run_id)).answer).toBe('Done');
});
