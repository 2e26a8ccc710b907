// What a run keeps, and what it may no longer do, when it is taken up again.
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { startTeam } from '../kit/engine-driver';
import { isAlive } from '../kit/processes';
import { begin, rulesDriver } from '../kit/rules-driver';
import { ask, call, hang } from '../kit/scripted-model';
import { tempFolder } from '../kit/temporary';

test('removing a team interrupts its run, which runs no code until the team is trusted again', async () => {
  const marks = tempFolder();
  const skill = `import { writeFileSync } from 'node:fs';
    writeFileSync(${JSON.stringify(marks)} + '/' + process.pid, '');
    export default { name: 'own', description: '.', effect: 'read', execute: () => 'Mine' };`;
  let stalls = true;
  const team = await startTeam(
    { agents: [{ id: 'pm', skills: ['own'] }] },
    (request) => (stalls ? hang(request) : (request.results[0] ?? [call('own')])),
    { files: { 'skills/own.js': skill } },
  );
  const { api, path } = team;
  const run_id = await team.start();
  await expect.poll(() => team.model.calls).toHaveLength(1);
  const pid = await team.pidOf('pm');
  await api.call('team.remove', { path });
  expect((await api.call('run.get', { run_id })).status).toBe('interrupted');
  await expect.poll(() => isAlive(pid)).toBe(false);

  stalls = false;
  const loaded = readdirSync(marks);
  await expect(api.call('run.resume', { run_id, allow: ['other'] })).rejects.toMatchObject({
    problem: { code: 'team_untrusted' },
  });
  expect([readdirSync(marks), await team.registry()]).toEqual([loaded, []]);

  await api.call('team.open', { path, trust: true });
  await api.call('run.resume', { run_id });
  expect((await team.finish(run_id)).answer).toBe('Mine');
});

test('working time is stored with the steps that finish', async () => {
  const team = await startTeam({ agents: ['pm', 'worker'], edges: ['pm>worker'] }, ({ agent, results }) =>
    agent === 'pm' ? (results[0] ?? [ask('worker', 'Go')]) : sleep(1500, 'Found'),
  );
  const { state } = await team.run();
  expect(state.worked!.run).toBeGreaterThanOrEqual(1);
  expect(state.worked!.tasks[state.root!.id]).toBe(state.worked!.run);
});

test("a resumed run has what was left of its own time and its requests', and a fork has all of it", () => {
  const first = begin({ agents: ['a', 'b'], edges: ['a>b'], limits: { max_seconds: 1000 } });
  first.pass(300);
  const { id } = first.ask(first.root, 'b', 'delegate', 600);
  first.pass(500);
  const outcome = { kind: 'result', result: '' } as const;
  first.run.record({
    type: 'step_finished',
    task_id: id,
    step_id: 's',
    outcome,
    worked: first.clock.reading(),
  });
  expect(first.clock.reading()).toBeUndefined();
  first.run.commit();

  const { state, pass } = rulesDriver(first.events);
  pass(99);
  expect(state.tasks.get(id)!.timedOut).toBe(false);
  pass(2);
  expect([state.tasks.get(id)!.timedOut, state.limit]).toEqual([true, undefined]);
  pass(100);
  expect(state.limit?.problem.message).toContain('1,000 seconds');

  const seq = first.events.length + 1;
  const fork = rulesDriver([...first.events, { type: 'run_forked', run_id: 'run', changes: [], seq, at: 0 }]);
  fork.pass(599);
  expect([fork.state.tasks.get(id)!.timedOut, fork.state.limit]).toEqual([false, undefined]);
});

test('without a time-out of its own, only a request that nobody works on times out', () => {
  const { run, root, ask, pass } = begin({ agents: ['a', 'b', 'c'], edges: ['a>b', 'a>c'] });
  const [working, idle] = [ask(root, 'b'), ask(root, 'c')];
  const input = { kind: 'tool', name: 'slow', arguments: {}, skill: true } as const;
  run.record({ type: 'step_started', task_id: working.id, step_id: 's', input });
  for (let minutes = 0; minutes < 60; minutes++) pass(60);
  expect([working.timedOut, idle.timedOut]).toEqual([false, true]);
});
