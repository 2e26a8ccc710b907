import { expect, test } from 'vitest';
import { startTeam } from '../kit/engine-driver';
import { type Script, ask, call, gate, hang } from '../kit/scripted-model';
import { moduleWith } from '../kit/skill-driver';

const PAIR = { agents: ['pm', 'worker'], edges: ['pm>worker'] };
const ITEMS = 5;
const fiveItems: Script = ({ agent, results: { length }, task }) => {
  if (agent === 'worker') return `Result for ${task}`;
  return length < ITEMS ? [ask('worker', `Item ${length}`)] : 'All done';
};

test.each([
  [{ max_rounds: 3 }, /all 3 of its rounds/],
  [{ max_messages: 9 }, /9 messages/],
  [{ max_tokens: 400 }, /400 tokens/],
  [{ max_cost: 0.05 }, /\$0.05 of model use/],
])('at %j a run pauses, and another host finishes it with no call made twice', async (limits, message) => {
  const team = await startTeam({ ...PAIR, limits, model: { price: { input: 0, output: 1000 } } }, fiveItems);
  const run_id = await team.start();
  expect((await team.limitOf(run_id)).problem.message).toMatch(message);
  expect((await team.state(run_id)).root!.reply).toBeUndefined();
  expect(await team.api.call('run.waiting', {})).toMatchObject([{ run_id, wait: 'limit' }]);
  expect((await team.api.call('trace.diagnose', { run_id })).findings[0]).toMatchObject({ kind: 'limit' });
  await team.engine.close();

  const host = await team.openHost();
  expect(await host.api.call('run.resume', { run_id })).toMatchObject({ status: 'paused' });
  await expect
    .poll(async () => (await host.api.call('run.resume', { run_id, more: true })).status)
    .toBe('completed');
  expect((await host.finish(run_id)).answer).toBe('All done');
  expect(team.model.calls).toHaveLength(2 * ITEMS + 1);
});

test('at max_seconds a model call that hangs is given up, and is made again with more time', async () => {
  let slow = true;
  const team = await startTeam({ agents: ['pm'], limits: { max_seconds: 2 } }, (request) =>
    slow ? hang(request) : 'Done',
  );
  const run_id = await team.start();
  expect((await team.limitOf(run_id)).problem.message).toContain('2 seconds');
  slow = false;
  await team.api.call('run.resume', { run_id, more: true });
  expect((await team.finish(run_id)).answer).toBe('Done');
});

test('a model call that is under way at the limit is finished and kept', async () => {
  const slow = gate();
  const sketch = { agents: ['pm', 'a', 'b'], edges: ['pm>a', 'pm>b'], limits: { max_rounds: 1 } };
  const team = await startTeam(sketch, async ({ agent, results }) => {
    if (agent === 'b') return slow.opened.then(() => 'Slow');
    if (results.length > 0) return 'Done';
    if (agent === 'pm') return [ask('a', 'Work'), ask('b', 'Work')];
    await expect.poll(() => team.callsOf('b')).toHaveLength(1);
    return [call('no_such_tool')];
  });
  const run_id = await team.start();
  await expect.poll(async () => (await team.state(run_id)).limit).toBeDefined();
  slow.open();
  await team.limitOf(run_id);
  await team.api.call('run.resume', { run_id, more: true });
  expect((await team.finish(run_id)).answer).toBe('Done');
  expect(team.callsOf('b')).toHaveLength(1);
});

test('failed tries of a model call are no rounds', async () => {
  const team = await startTeam({ ...PAIR, limits: { max_rounds: 2 } }, ({ agent, results }) => {
    if (agent === 'worker') return 'Found';
    if (team.callsOf('pm').length % 2) return (response) => response.writeHead(500).end('{"error":"oops"}');
    return results.length > 0 ? 'Done' : [ask('worker', 'Find it')];
  });
  expect((await team.run()).answer).toBe('Done');
});

test('a skill that sends without end is held at max_messages', async () => {
  const send = `for (let n = 0; ; n++) await context.broadcast('news', n);`;
  const agents = [
    { id: 'pm', coordinator: 'flood', abilities: ['broadcast'] },
    { id: 'reader', subscribes: ['news'] },
  ];
  const files = { 'skills/flood.js': moduleWith('flood', send) };
  const team = await startTeam({ agents, limits: { max_messages: 20 } }, () => undefined, { files });
  const run_id = await team.start('Go', { allow: ['*'] });
  await team.limitOf(run_id);
  expect((await team.state(run_id)).messageIds.size).toBe(21);
});

test('the run of a caller who cannot continue ends, and a fork with more finishes it', async () => {
  const team = await startTeam({ ...PAIR, limits: { max_rounds: 3 } }, fiveItems);
  const run = await team.run('Go', { mcp_client: 'editor' });
  expect(run).toMatchObject({ status: 'failed', error: { code: 'limit_reached' } });
  const fork = await team.api.call('run.fork', { run_id: run.run_id, seq: run.last_seq, more: true });
  expect((await team.finish(fork.run_id)).answer).toBe('All done');
  expect(team.callsOf('worker')).toHaveLength(ITEMS);
});

test('a new message ends the turn that waits at a limit', async () => {
  const team = await startTeam({ ...PAIR, limits: { max_rounds: 1 } }, (request) =>
    request.task === 'Enough' ? 'Fine' : fiveItems(request),
  );
  const run_id = await team.start();
  await team.limitOf(run_id);
  const { chat_id } = await team.api.call('run.get', { run_id });
  expect((await team.run('Enough', { chat_id })).answer).toBe('Fine');
  expect(await team.finish(run_id)).toMatchObject({ status: 'failed', error: { code: 'limit_reached' } });
});

test('max_cost says once that it cannot bound a model without a price', async () => {
  const { state } = await (await startTeam({ ...PAIR, limits: { max_cost: 1 } }, fiveItems)).run();
  expect(state.finished).toMatchObject({ status: 'completed', warnings: [{ code: 'no_price' }] });
});
