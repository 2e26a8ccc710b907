import { expect, test } from 'vitest';
import { Message } from '../../src-main/protocol/hiacp';
import { cliWithTeam, jsonLines } from '../kit/cli-driver';
import { PAIR, delegating } from '../kit/samples/delegating-pair';
import { hang, startModel } from '../kit/scripted-model';
import { needs } from '../kit/system';

test('run prints the answer alone on stdout; runs and trace show it afterwards', async () => {
  const { muster, json } = await cliWithTeam(delegating(() => 'It is 42.'));

  const { code, stdout, stderr } = await muster('run', 'team.yaml', 'Find the number.');
  expect({ code, stdout }).toEqual({ code: 0, stdout: 'Report: It is 42.\n' });
  expect(stderr).toContain('Manager → worker (asks): Look it up.');
  expect(stderr).toContain('worker → Manager (answers): It is 42.');

  const second = await json('run', 'team.yaml', 'Once more.');
  expect(second).toMatchObject({
    code: 0,
    value: { status: 'completed', answer: 'Report: It is 42.', error: null },
  });
  const { run_id } = second.value;
  expect((await json('runs')).value).toMatchObject([
    { run_id, status: 'completed' },
    { prompt: 'Find the number.', status: 'completed' },
  ]);
  expect((await muster('runs')).stdout.split('\n')[1]).toMatch(
    new RegExp(`^${run_id} +completed .*Once more`),
  );

  const trace = jsonLines((await muster('trace', run_id.slice(0, -2), '--format', 'hiacp')).stdout);
  expect(
    trace
      .map((one) => Message.parse(one))
      .map((one) => `${one.sender_id} ${one.performative} ${one.receiver_id}`),
  ).toEqual([
    'user DELEGATE_TASK pm',
    'pm ACCEPT user',
    'pm DELEGATE_TASK worker',
    'worker ACCEPT pm',
    'worker INFORM pm',
    'pm INFORM user',
  ]);
  const events = jsonLines((await muster('trace', run_id, '--format', 'EVENTS')).stdout);
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
  expect(events.at(-1).type).toBe('run_finished');

  expect((await json('resume', run_id)).value).toEqual(second.value);
});

test('--continue and --chat remember the conversation, and --to picks the agent', async () => {
  const { json } = await cliWithTeam(
    ({ agent, prompt }) => `${agent} ${prompt.includes('teal') ? 'knows' : 'does not know'}`,
  );
  const say = async (...args: string[]) => (await json('run', 'team.yaml', ...args)).value;

  const { chat_id } = await say('My colour is teal.');
  expect(await say('Which colour?', '--continue')).toMatchObject({ answer: 'pm knows', chat_id });
  expect(await say('Which colour?', '--to', 'Worker')).toMatchObject({ answer: 'worker does not know' });
  expect(await say('Which colour?', '--chat', chat_id)).toMatchObject({ answer: 'pm knows', chat_id });
});

test('a model’s control characters reach no terminal, and JSON keeps them exactly', async () => {
  const text = 'a\u001b]0;title\u0007\u009b2J\rb\u202ec';
  const { muster } = await cliWithTeam(delegating(() => text));

  const plain = await muster('run', 'team.yaml', 'Go.');
  const json = await muster('run', 'team.yaml', 'Go.', '--json');

  expect(plain.stdout).toContain('a\\u001b]0;title');
  expect(plain.stdout + plain.stderr + json.stdout).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  expect(JSON.parse(json.stdout).answer).toBe(`Report: ${text}`);
});

test('Ctrl-C stops the run and closes the model’s connection', async () => {
  needs('signals');
  const { start, json, model } = await cliWithTeam(delegating(hang));
  const run = start('run', 'team.yaml', 'Go.', '--json');
  await expect.poll(() => model.calls.length).toBe(2);

  process.kill(-run.child.pid!, 'SIGINT');

  const { code, stdout } = await run.ended;
  expect({ code, ...JSON.parse(stdout) }).toMatchObject({ code: 1, status: 'cancelled', answer: null });
  await expect.poll(() => model.calls[1].signal.aborted).toBe(true);
  expect((await json('runs')).value).toMatchObject([{ status: 'cancelled' }]);
});

test('a reader that leaves early does not cut the run short', async () => {
  const { start, json } = await cliWithTeam(delegating(() => 'Done.'));
  const run = start('run', 'team.yaml', 'Go.');
  run.child.stdout.destroy();
  run.child.stderr.destroy();
  expect((await run.ended).code).toBe(0);
  expect((await json('runs')).value).toMatchObject([{ status: 'completed' }]);
});

test('a missing model fails the run with exit 1, and says how to get it', async () => {
  const server = await startModel(() => undefined);
  const { json } = await cliWithTeam(() => undefined, {
    ...PAIR,
    model: { name: 'absent', base_url: server.url },
  });
  const { code, value, stderr } = await json('run', 'team.yaml', 'Go.').finally(server.close);
  expect({ code, value }).toMatchObject({
    code: 1,
    value: { status: 'failed', error: { code: 'model_missing' } },
  });
  expect(stderr).toContain('ollama pull absent');
});

test.each([
  [['run', 'absent.yaml', 'Go.'], 'There is no file'],
  [['run', 'team.yaml', ' '], 'The message is empty'],
  [['run', 'team.yaml', 'Go.', '--to', 'ghost'], 'There is no agent "ghost"'],
  [['run', 'team.yaml', 'Go.', '--continue'], 'no chat to continue'],
  [['run', 'team.yaml'], 'missing required argument'],
  [['rnus'], 'Did you mean runs?'],
  [['trace', 'nothing'], 'There is no run "nothing"'],
  [['trace', 'x', '--format', 'pdf'], 'Choose from: hiacp, events'],
  [['resume', 'nothing'], 'There is no run'],
  [['approve', 'nothing', 'deny'], 'There is no open approval'],
  [['serve', '--port', 'http'], 'A port is a number'],
])('bad input exits 2: %j', async (args, cause) => {
  const { muster } = await cliWithTeam(() => undefined);
  expect(await muster(...args)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });
});

test('an answer that stops at the token limit says so on stderr', async () => {
  const last = { message: { role: 'assistant', content: 'It began' }, done: true, done_reason: 'length' };
  const { muster } = await cliWithTeam(() => (response) => void response.end(`${JSON.stringify(last)}\n`));
  expect(await muster('run', 'team.yaml', 'Go.')).toMatchObject({
    stdout: 'It began\n',
    stderr: expect.stringContaining('Manager stopped at the token limit'),
  });
});

test('a run that meets a limit exits 1 with limit_reached, and resume --more finishes it', async () => {
  const { json } = await cliWithTeam(
    delegating(() => 'It is 42.'),
    { ...PAIR, limits: { max_rounds: 1 } },
  );
  const stopped = await json('run', 'team.yaml', 'Find the number.');
  const { run_id } = stopped.value;
  const error = { code: 'limit_reached', command: `muster resume ${run_id} --more` };
  expect(stopped).toMatchObject({ code: 1, value: { status: 'failed', error, usage: { calls: 2 } } });
  expect(await json('resume', run_id)).toMatchObject({ code: 1, value: { error } });
  expect(await json('resume', run_id, '--more')).toMatchObject({
    code: 0,
    value: { run_id, answer: 'Report: It is 42.', warnings: [], usage: { calls: 3, cost: null } },
  });
});

test('a failed teammate is a warning, on stderr and in --json', async () => {
  const { muster, json } = await cliWithTeam(
    delegating(() => (response) => response.writeHead(400).end('{"error":"broken"}')),
  );
  expect((await muster('run', 'team.yaml', 'Go.')).stderr).toMatch(/^Warning: worker failed: .*broken/m);
  expect(await json('run', 'team.yaml', 'Go.')).toMatchObject({
    code: 0,
    value: { status: 'completed', warnings: [{ code: 'teammate_failed' }] },
  });
});
