import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { newKey } from '../../../src-main/a2a/keys';
import { Publications } from '../../../src-main/engine/features/other-teams/publications';
import { message, post, rpcBody } from '../../kit/clients/a2a';
import { addTeam, startTeam } from '../../kit/engine-driver';
import { runCheck } from '../../kit/run-check';
import { type Script, ask, call, calling, gate, hang } from '../../kit/scripted-model';

const PM = { id: 'pm', abilities: ['other_teams'] };
const COUNT = `export default { name: 'count', description: 'Counts', effect: 'read',
  parameters: { type: 'object', properties: { text: { type: 'string' } } }, execute: ({ text }) => ({ letters: text.length }) };`;
const REACH = `export default { name: 'reach', description: 'Reaches out', effect: 'read', parameters: { type: 'object' },
  execute: (_, context) => context.agent('clerk@legal').runSkill('count', { text: 'four' }) };`;

test('an agent is found by name in its team, by id and team in another, and by id alone if it is public', async () => {
  const asks = [
    'The Lawyer',
    'lawyer@LEGAL',
    'notary',
    'clerk',
    'Senior@Legal',
    'x@Nowhere',
    'spy',
    'spy@Stranger',
    'twin',
  ];
  const lead = calling(
    asks.map((name) => ask(name, `For ${name}`)),
    [
      call('reach'),
      call('search_for_agents', { capability_name: 'certify documents' }),
      ask('intern', 'Try.'),
    ],
  );
  const script: Script = (one) => {
    if (one.agent === 'intern') return calling([ask('lawyer@Legal', 'Psst'), ask('notary', 'Psst')])(one);
    return one.agent === 'pm' ? lead(one) : `${one.agent} heard: ${one.task}`;
  };
  const host = await startTeam(
    {
      agents: [
        { ...PM, skills: ['reach'] },
        { id: 'own', name: 'The Lawyer' },
        { id: 'intern', reach: 'registry' },
      ],
      edges: ['pm>own', 'pm>intern'],
    },
    script,
    { files: { 'skills/reach.js': REACH, 'skills/count.js': COUNT } },
  );
  const twin = { id: 'twin', public: true };
  const notary = { id: 'notary', public: true, description: 'Certifies documents.' };
  await addTeam(host, 'legal.team.json', {
    name: 'Legal',
    agents: [
      { id: 'lawyer', name: 'Senior' },
      { id: 'clerk', skills: ['count'] },
    ],
  });
  await addTeam(host, 'office.team.json', { name: 'Office', agents: [notary, twin] });
  await addTeam(host, 'sales.team.json', { name: 'Sales', agents: [twin] });
  await addTeam(
    host,
    'stranger.team.json',
    { name: 'Stranger', agents: [{ id: 'spy', public: true }, notary] },
    false,
  );

  const run = await host.run();
  const results = JSON.parse(run.answer!);
  expect(results.slice(0, asks.length).map(({ response }: any) => response)).toEqual([
    'own heard: For The Lawyer',
    'lawyer heard: For lawyer@LEGAL',
    'notary heard: For notary',
    expect.stringContaining('No public agent has the id "clerk"'),
    expect.stringContaining('no agent with the id "Senior"'),
    expect.stringContaining('There is no team "Nowhere"'),
    expect.stringContaining('No public agent has the id "spy"'),
    expect.stringContaining('has not been trusted'),
    expect.stringContaining('twin@Office, twin@Sales'),
  ]);
  const [counted, found, intern] = results.slice(asks.length);
  expect(counted).toEqual({ letters: 4 });
  expect(found.agent_ids).toEqual(['notary@Office']);
  // Without the ability, not even a stand-in that has joined already can be asked.
  expect(JSON.parse(intern.response).map(({ response }: any) => response)).toEqual([
    expect.stringContaining('"other_teams" ability'),
    expect.stringContaining('There is no agent "notary"'),
  ]);
  expect(run.talk).toContain('pm DELEGATE_TASK notary@Office');
  const others = (await host.api.call('run.list', {})).filter(({ run_id }) => run_id !== run.run_id);
  expect(others.map(({ team_name, to, status }) => `${to}@${team_name} ${status}`).toSorted()).toEqual([
    'clerk@Legal completed',
    'lawyer@Legal completed',
    'notary@Office completed',
  ]);
});

test("the other team's question and approval reach the user once, a restart sends nothing twice, and Stop stops both", async () => {
  const script: Script = (one) => {
    if (one.task === 'Hang') return hang(one);
    const rounds = [
      [call('ask_user', { question: 'Which file?' })],
      [call('write_file', { path: 'a.txt', content: 'A' })],
    ];
    return rounds[one.results.length] ?? `Wrote ${JSON.parse(one.results[0]!).answer}`;
  };
  const first = await startTeam({ agents: [{ id: 'desk', stands_for: 'clerk@Legal' }] }, script);
  await addTeam(first, 'legal.team.json', {
    name: 'Legal',
    agents: [{ id: 'clerk', skills: ['write_file'], abilities: ['ask_user'] }],
  });
  const located = vi.spyOn(Publications.prototype, 'innerAddress');
  onTestFinished(() => located.mockRestore());
  const run_id = await first.start();
  await expect.poll(async () => (await first.state(run_id)).openQuestions()).toHaveLength(1);

  // The listener between the two teams shows nothing without a token of the engine's, not even a card.
  const { url, key } = await located.mock.results[0]!.value;
  const send = rpcBody('SendMessage', message('Hostile'));
  const refused = await Promise.all([
    fetch(`${url}/.well-known/agent-card.json`),
    post(`${url}/rpc`, undefined, send),
    post(`${url}/rpc`, newKey(), send),
    post(`${url}/rpc`, key, ' '.repeat(2 ** 21 + 1)),
    post(`${url}/rest/message:send`, key, '{"message":'),
  ]);
  expect(refused.map(({ status }) => status)).toEqual([401, 401, 401, 413, 400]);

  expect(await first.api.call('run.waiting', {})).toMatchObject([{ run_id, wait: 'question' }]);
  const request_id = (await first.state(run_id)).openQuestions()[0]!.id;
  await first.api.call('run.answer', { run_id, request_id, text: 'a.txt' });
  const [approval] = await first.approvals(1);
  expect(approval).toMatchObject({
    run_id,
    skill: 'write_file',
    preview: { title: expect.stringContaining('clerk in Legal') },
  });
  const feed = await first.api.call('feed.read', { after: 0, limit: 50 });
  expect(feed.filter(({ type }) => type === 'approval_requested')).toMatchObject([{ run_id }]);
  await first.engine.close();

  const host = await first.openHost();
  await host.api.call('approval.respond', { approval_id: approval!.approval_id, decision: 'allow-once' });
  await host.api.call('run.resume', { run_id });
  expect((await host.finish(run_id)).answer).toBe('Wrote a.txt');
  expect(readFileSync(join(first.workspace, 'a.txt'), 'utf8')).toBe('A');
  expect(await host.api.call('run.list', {})).toHaveLength(2);
  expect(first.callsOf('clerk')).toHaveLength(3);

  const hanging = await host.start('Hang');
  await expect.poll(() => first.callsOf('clerk')).toHaveLength(4);
  await host.api.call('run.stop', { run_id: hanging });
  await expect
    .poll(async () => (await host.api.call('run.list', { limit: 2 })).map(({ status }) => status))
    .toEqual(['cancelled', 'cancelled']);
});

test('a run owes for completed tasks, keeps to its limit with tasks in parallel, and its debts outlast it', async () => {
  const refused = gate();
  const lead = calling(
    [ask('notary', 'Fail')],
    ['A', 'B', 'C', 'D'].map((name) => ask('notary', name)),
  );
  const script: Script = async (one) => {
    if (one.agent === 'pm') return one.task === 'Once' ? calling([ask('notary', 'A')])(one) : lead(one);
    if (one.task === 'Fail') return (response) => response.writeHead(400).end('{"error":"no"}');
    await refused.opened;
    return 'Stamped';
  };
  const host = await startTeam({ agents: [PM] }, script);
  const notary = {
    id: 'notary',
    public: true,
    price: { amount: 0.1, currency: 'eur' },
    payment_address: 'IBAN-1',
  };
  await addTeam(host, 'office.team.json', { name: 'Office', agents: [notary] });

  expect((await host.run('Once')).answer).toContain('has no spending limit');
  host.writeTeam({ agents: [PM], spending_limit: { amount: 5 } });
  expect((await host.run('Once')).answer).toContain('spending limit is in USD');
  expect(host.callsOf('notary')).toEqual([]);

  host.writeTeam({ agents: [PM], spending_limit: { amount: 0.3, currency: 'EUR' } });
  const run_id = await host.start();
  await expect.poll(async () => (await host.state(run_id)).warnings.size).toBe(1);
  refused.open();
  const run = await host.finish(run_id);
  const errors = JSON.parse(run.answer!).map(({ error }: any) => String(error));
  expect(errors.toSorted()).toEqual(['null', 'null', 'null', 'spending_limit', 'task_failed']);
  const debt = { run_id, amount: 0.1, currency: 'EUR', payee: 'notary@Office', payment_address: 'IBAN-1' };
  expect(await host.api.call('ledger.list', { run_id })).toMatchObject([debt, debt, debt]);

  // Neither an offline check nor a fork that only collects the answer owes again.
  const once = await host.run('Once');
  const calls = host.callsOf('notary').length;
  await host.api.call('check.create', {
    run_id: once.run_id,
    check: await host.api.call('check.draft', { run_id: once.run_id }),
  });
  const trial = await runCheck(host.api, { team_path: host.path, id: 'once', offline: true });
  expect(trial).toMatchObject({ failures: [], drifts: [] });
  const { seq } = once.events.findLast(
    (event) => event.type === 'step_started' && event.input.kind === 'tool',
  )!;
  const fork = await host.api.call('run.fork', { run_id: once.run_id, seq });
  expect((await host.finish(fork.run_id)).answer).toContain('Stamped');
  expect(host.callsOf('notary')).toHaveLength(calls);

  await host.api.call('run.delete', { which: { run_ids: [run_id] } });
  expect(await host.api.call('ledger.list', {})).toHaveLength(4);
});

test('two teams that stand for each other do not go round for ever', async () => {
  const host = await startTeam(
    { name: 'Here', agents: [{ id: 'a', stands_for: 'b@There' }] },
    () => undefined,
  );
  await addTeam(host, 'there.team.json', { name: 'There', agents: [{ id: 'b', stands_for: 'a@Here' }] });
  expect((await host.run()).error?.message).toContain('come back in a circle');
  expect(await host.api.call('run.list', {})).toHaveLength(3);
});
