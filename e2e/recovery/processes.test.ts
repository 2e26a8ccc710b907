import { expect, test } from 'vitest';
import { startTeam } from '../kit/engine-driver';
import { isAlive } from '../kit/processes';
import { ask, gate, hang } from '../kit/scripted-model';

const PAIR = { agents: ['pm', 'worker'], edges: ['pm>worker'] };

test('a killed lead is restarted, gets the reply that came meanwhile, and repeats no finished call', async () => {
  const killed = gate();
  const team = await startTeam(PAIR, async ({ agent, results }) =>
    agent === 'pm' ? (results[0] ?? [ask('worker', 'Go')]) : killed.opened.then(() => 'Found'),
  );
  const id = await team.start();
  await expect.poll(() => team.callsOf('worker')).toHaveLength(1);
  process.kill(await team.pidOf('pm'), 'SIGKILL');
  killed.open();
  const run = await team.finish(id);
  expect(run.answer).toContain('Found');
  expect(run.events).toContainEqual(expect.objectContaining({ type: 'agent_died', agent_id: 'pm' }));
  expect(team.model.calls.map(({ agent }) => agent)).toEqual(['pm', 'worker', 'pm']);
});

test('a message waits for a dead agent until it is back', async () => {
  const team = await startTeam(
    PAIR,
    ({ agent, results }) => (agent === 'pm' ? (results[0] ?? [ask('worker', 'Go')]) : 'Back again'),
    {
      engine: { timings: { firstBackOffMs: 1500 } },
    },
  );
  await team.api.call('team.activate', { path: team.path });
  const pid = await team.pidOf('worker');
  process.kill(pid, 'SIGKILL');
  expect((await team.run()).answer).toContain('Back again');
  expect((await team.registry())[1]).toMatchObject({
    status: 'online',
    restarts: 1,
    pid: expect.not.toSatisfy((now) => now === pid),
  });
});

test('a task that keeps killing its agent fails, and does not spin', async () => {
  const team = await startTeam(
    { agents: ['pm'] },
    async (request) => {
      process.kill(await team.pidOf('pm'), 'SIGKILL');
      return hang(request);
    },
    { engine: { timings: { firstBackOffMs: 10 } } },
  );
  expect((await team.run()).error).toMatchObject({
    code: 'agent_gone',
    message: expect.stringContaining('5 times'),
  });
});

test.runIf(process.platform !== 'win32')(
  'an agent whose heartbeats stop is first marked, then replaced',
  async () => {
    const team = await startTeam({ agents: ['pm'] }, () => 'Hi', {
      engine: { timings: { checkMs: 500, warnAfterChecks: 8, killAfterChecks: 16 } },
    });
    await team.api.call('team.activate', { path: team.path });
    const pid = await team.pidOf('pm');
    process.kill(pid, 'SIGSTOP');
    const id = await team.start();
    await expect.poll(async () => (await team.registry())[0]!.status).toBe('unresponsive');
    expect((await team.finish(id)).answer).toBe('Hi');
    expect(isAlive(pid)).toBe(false);
    const log = await team.api.call('agent.log', { team_path: team.path, agent_id: 'pm' });
    expect(log.map(({ text }) => text).join('\n')).toMatch(
      /Heartbeats are late[^]*stopped sending heartbeats/,
    );
  },
);

test('a closed host leaves its run interrupted with the answers so far, and another resumes it', async () => {
  let restarted = false;
  const team = await startTeam(
    { agents: ['pm', 'a', 'b', 'c'], edges: ['pm>a', 'pm>b', 'pm>c'] },
    (request) => {
      if (request.agent === 'pm')
        return request.results.length > 0
          ? request.results.join()
          : ['a', 'b', 'c'].map((id) => ask(id, 'Go'));
      return request.agent === 'c' && !restarted ? hang(request) : `<${request.agent}>`;
    },
  );
  const run_id = await team.start();
  await expect
    .poll(async () => [(await team.state(run_id)).openTasks.size, team.model.calls.length])
    .toEqual([2, 4]);
  const pids = (await team.registry()).map(({ pid }) => pid!);
  await team.engine.close();
  expect(pids.filter(isAlive)).toEqual([]);

  restarted = true;
  const host = await team.openHost();
  expect((await host.api.call('run.get', { run_id })).status).toBe('interrupted');
  await Promise.all([1, 2].map(() => host.api.call('run.resume', { run_id })));
  expect((await host.finish(run_id)).answer).toMatch(/<a>.*<b>.*<c>/);
  expect(team.model.calls.map(({ agent }) => agent).toSorted()).toEqual(['a', 'b', 'c', 'c', 'pm', 'pm']);
});

test("a second host hears of another's run, cannot take it, and passes Stop to its owner", async () => {
  const team = await startTeam({ agents: ['pm'] }, hang);
  const other = await team.openHost();
  const heard: string[] = [];
  other.api.subscribe((notice) => notice.type === 'run' && heard.push(notice.run.status));
  const run_id = await team.start();
  await expect.poll(() => heard).toContain('running');
  await other.api.call('run.resume', { run_id });
  expect(await other.registry()).toEqual([]);
  await other.api.call('run.stop', { run_id });
  expect((await team.finish(run_id)).status).toBe('cancelled');
  await expect.poll(() => heard.at(-1)).toBe('cancelled');
});
