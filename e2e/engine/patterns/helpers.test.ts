import { expect, test } from 'vitest';
import { startTeam } from '../../kit/engine-driver';
import { isAlive } from '../../kit/processes';
import { call, callThenAnswer, gate } from '../../kit/scripted-model';

const boss = {
  id: 'boss',
  instructions: 'SECRET ORDERS',
  abilities: ['helpers', 'notes'],
  skills: ['list_files'],
};

test("helpers run in their own processes with a clean context and the parent's skills, and then leave", async () => {
  const seen = gate();
  const tasks = [{ goal: 'slow', context: 'Background' }, { goal: 'quick' }];
  const team = await startTeam({ agents: [boss, 'peer'], edges: ['boss>peer'] }, async (request) => {
    if (request.agent === 'boss') return callThenAnswer(request, call('delegate_task', { tasks }));
    if (request.task.includes('slow')) await seen.opened;
    return `did ${request.task.split(' ').at(-1)}`;
  });
  const id = await team.start('The whole job');
  const pid = await team.pidOf('boss/helper-1');
  seen.open();
  const run = await team.finish(id);
  expect(JSON.parse(run.answer!).results).toEqual([
    { success: true, response: 'did slow' },
    { success: true, response: 'did quick' },
  ]);
  const [helperCall] = team.callsOf('boss/helper-1');
  expect(helperCall).toMatchObject({ tools: ['list_files'], task: expect.stringContaining('Background') });
  expect(helperCall!.prompt).not.toMatch(/SECRET ORDERS|The whole job/);
  expect([...run.state.helpers.values()].map(({ left }) => left)).toEqual([true, true]);
  await expect.poll(() => isAlive(pid)).toBe(false);
});

test('helpers are limited in number and depth', async () => {
  const limits = { max_helpers: 3, max_helper_depth: 2 };
  const team = await startTeam({ agents: [boss], limits }, (request) => {
    if (request.task === 'many')
      return callThenAnswer(
        request,
        call('delegate_task', { tasks: [1, 2, 3, 4].map((n) => ({ goal: `${n}` })) }),
      );
    return request.tools.includes('delegate_task')
      ? callThenAnswer(request, call('delegate_task', { goal: 'deeper' }))
      : 'bottom';
  });
  expect(JSON.parse((await team.run('many')).answer!)).toMatchObject({ error: 'limit_reached' });
  expect([...(await team.run('deep')).state.helpers.keys()]).toEqual([
    'boss/helper-1',
    'boss/helper-1/helper-2',
  ]);
});
