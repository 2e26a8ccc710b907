import { expect, test } from 'vitest';
import { startTeam } from '../../kit/engine-driver';
import { ask, broken, callThenAnswer, gate, hang } from '../../kit/scripted-model';

const BACKED = {
  agents: ['pm', 'main', 'spare', 'last'],
  edges: ['pm>main', 'main>spare:backup', 'spare>last:backup', 'last>main:backup'],
};

test('a failed task goes down the backups, each once', async () => {
  const team = await startTeam(BACKED, (request) => {
    if (request.agent === 'pm') return callThenAnswer(request, ask('main', request.task));
    return request.agent === 'last' && request.task === 'easy' ? 'Saved' : broken;
  });
  const saved = await team.run('easy');
  expect(JSON.parse(saved.answer!)).toMatchObject({ success: true, response: 'Saved' });
  expect(saved.talk).toEqual(
    expect.arrayContaining(['main DELEGATE_TASK spare', 'spare DELEGATE_TASK last', 'last INFORM pm']),
  );
  expect(JSON.parse((await team.run('hard')).answer!)).toMatchObject({
    success: false,
    error: 'model_failed',
  });
});

test('so does a refused one', async () => {
  const files = {
    'skills/lead.js': `export default { name: 'lead', description: '.', effect: 'read', parameters: { type: 'object' }, execute: (_, context) => context.agent('main').runSkill('list_files') };`,
    'work/here.txt': '',
  };
  const agents = [{ id: 'pm', coordinator: 'lead' }, 'main', { id: 'spare', skills: ['list_files'] }, 'last'];
  const run = await (await startTeam({ ...BACKED, agents }, () => undefined, { files })).run();
  expect(run.answer).toContain('here.txt');
  expect(run.events).toContainEqual(
    expect.objectContaining({
      type: 'reply_held',
      reply: expect.objectContaining({ performative: 'REFUSE' }),
    }),
  );
});

test('so does the task of an agent that dies', async () => {
  const team = await startTeam(BACKED, (request) => {
    if (request.agent === 'pm') return callThenAnswer(request, ask('main', 'Work'));
    return request.agent === 'main' ? hang(request) : 'Saved';
  });
  const id = await team.start();
  await expect.poll(() => team.callsOf('main')).toHaveLength(1);
  process.kill(await team.pidOf('main'), 'SIGKILL');
  expect(JSON.parse((await team.finish(id)).answer!)).toMatchObject({ response: 'Saved' });
  expect(team.callsOf('main')).toHaveLength(1);
});

test('replicas share tasks by load', async () => {
  const release = gate();
  const team = await startTeam(
    { agents: ['pm', { id: 'worker', replicas: 3 }], edges: ['pm>worker'] },
    (request) =>
      request.agent === 'pm'
        ? callThenAnswer(request, ...[1, 2, 3, 4, 5, 6].map((n) => ask('worker', `${n}`)))
        : release.opened.then(() => 'ok'),
  );
  const id = await team.start();
  await expect.poll(() => team.callsOf('worker')).toHaveLength(6);
  const workers = (await team.registry()).filter(({ agent_id }) => agent_id === 'worker');
  expect(workers.map(({ load }) => load)).toEqual([2, 2, 2]);
  expect(new Set(workers.map(({ pid }) => pid)).size).toBe(3);
  release.open();
  expect((await team.finish(id)).status).toBe('completed');
});

test('a message for an offline agent waits until its deadline, then fails back to the sender', async () => {
  const team = await startTeam(
    { agents: ['pm', 'away'], edges: ['pm>away'] },
    (request) => callThenAnswer(request, ask('away', 'Hello?', { timeout: 0.5 })),
    {
      engine: { timings: { firstBackOffMs: 600_000, maxBackOffMs: 600_000 } },
    },
  );
  await team.api.call('team.activate', { path: team.path });
  process.kill(await team.pidOf('away'), 'SIGKILL');
  await expect.poll(async () => (await team.registry())[1]!.status).toBe('restarting');
  const run = await team.run();
  expect(JSON.parse(run.answer!)).toMatchObject({ success: false, error: 'agent_gone' });
  expect(run.talk).toContain('away FAILURE pm');
});
