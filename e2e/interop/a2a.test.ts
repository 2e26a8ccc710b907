// Both directions of A2A, against the official Python SDK, through the built CLI.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliWithTeam } from '../kit/cli-driver';
import { ROOT } from '../kit/paths';
import { type Script, ask, call, calling, hang } from '../kit/scripted-model';
import { venvPython } from '../python/venv';

const program = (name: string) => join(ROOT, 'e2e', 'python', name);

test('the Python client streams from a published team, answers its question, and cancels', async () => {
  const script: Script = (one) => {
    if (one.task === 'stamp') return `${one.agent} stamped it`;
    if (one.task === 'ask')
      return one.results[0]
        ? `Off to ${JSON.parse(one.results[0]).answer}`
        : [call('ask_user', { question: 'Where?' })];
    return (async function* () {
      yield 'So far';
      await hang(one);
    })();
  };
  const agents = [
    { id: 'pm', abilities: ['ask_user'] },
    { id: 'notary', public: true, price: { amount: 0.5 } },
  ];
  const cli = await cliWithTeam(script, { lead: 'pm', agents });
  const key = (await cli.muster('a2a', 'add-key', 'team.yaml', 'Acme')).stdout.trim();
  const server = cli.start('a2a', 'publish', 'team.yaml', '--port', '0');
  const url = await server.shows('stdout', /^(http\S+)\n/);

  const { stdout, stderr } = await cli.launch(await venvPython(), [program('a2a_client.py'), url, key]).ended;
  const seen = {
    question: 'Where?',
    answer: 'Off to Oslo',
    history: ['ask', 'Where?', 'Oslo'],
    streamed: 'So far',
    states: ['INPUT_REQUIRED', 'COMPLETED', 'CANCELED', 'CANCELED'].map((state) => `TASK_STATE_${state}`),
    public: 'notary stamped it',
    listed: 1,
  };
  expect(stdout, stderr).not.toBe('');
  expect(JSON.parse(stdout)).toEqual([seen, seen]);
  await expect
    .poll(() => cli.model.calls.filter(({ task }) => task === 'hang').map(({ signal }) => signal.aborted))
    .toEqual([true, true]);

  const [card, second, revoked] = await Promise.all([
    cli.muster('a2a', 'card', `${url}/agents/notary`),
    cli.muster('a2a', 'publish', 'team.yaml', '--port', new URL(url).port),
    cli.muster('a2a', 'revoke', 'team.yaml', 'acme'),
  ]);
  expect(card.stdout).toMatch(/Price +0.50 USD/);
  expect(second).toMatchObject({ code: 2, stderr: expect.stringContaining('it is in use') });
  expect(revoked.code).toBe(0);
  expect((await fetch(`${url}/rest/tasks`, { headers: { authorization: `Bearer ${key}` } })).status).toBe(
    401,
  );
  server.child.kill('SIGINT');
  const { code, stderr: log } = await server.ended;
  expect([code, log.match(/Acme asks: stamp/g)?.length]).toEqual([0, 2]);
});

test('a team asks a Python agent over both bindings, relays its question, owes its price, and cancels', async () => {
  const tasks = ['hello', 'greet', 'data', 'reject'];
  const lead = calling(
    ['rpc', 'rest'].flatMap((id) => tasks.map((task) => ask(id, task))),
    [ask('rpc', 'ask')],
  );
  const cli = await cliWithTeam(lead);
  const python = cli.launch(await venvPython(), [program('a2a_agent.py')]);
  const url = await python.shows('stdout', /^(http\S+)\n/);
  const team = {
    version: 1,
    name: 'Caller',
    lead: 'pm',
    model: { name: 'scripted', base_url: cli.model.url },
    spending_limit: { amount: 2 },
    agents: [
      { id: 'pm' },
      { id: 'rpc', a2a: { url }, price: { amount: 0.25 } },
      { id: 'rest', a2a: { url: `${url}/rest-card.json` } },
    ],
    edges: ['rpc', 'rest'].map((to) => ({ from: 'pm', to })),
  };
  cli.write('caller.json', JSON.stringify(team));

  const paused = await cli.json('run', 'caller.json', 'Go');
  const { run_id } = paused.value;
  expect(paused, paused.stderr).toMatchObject({
    code: 3,
    value: { questions: [{ text: 'Which language?' }] },
  });
  await cli.muster('answer', run_id, 'Norwegian');
  const { value, stderr } = await cli.json('resume', run_id);
  const each = [
    'Translated: hello',
    'Hei',
    { words: 2 },
    expect.stringContaining('refused the task: Not today.'),
  ];
  expect(JSON.parse(value.answer).map(({ response }: any) => response)).toEqual([
    ...each,
    ...each,
    'Translated: Norwegian',
  ]);
  expect(stderr).toContain('Owed: 1.00 USD');
  expect((await cli.json('ledger', run_id.slice(0, 6))).value).toHaveLength(4);

  const hanging = cli.start('run', 'caller.json', 'hang', '--to', 'rest');
  await hanging.shows('stderr', /await_task/);
  hanging.child.kill('SIGINT');
  await hanging.ended;
  await python.shows('stdout', /cancelled/);
});
