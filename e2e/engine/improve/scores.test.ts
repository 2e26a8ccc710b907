import { expect, test } from 'vitest';
import { startTeam } from '../../kit/engine-driver';
import { call, gate, hang } from '../../kit/scripted-model';
import { needs } from '../../kit/system';

const OUTPUT = { type: 'object', properties: { size: { type: 'number' }, big: { type: 'boolean' } } };
const CHECK = `version: 1
name: Sizes
cases: sizes.csv
input: Measure the {thing}
expect:
  output: { size: '{size}', big: '{big}' }
  files: { note.txt: '{thing}' }
  command: grep -qx {thing} note.txt
  judge: It is about the {thing}.
`;

test('a table of cases is scored through a restart, and two scores compare', async () => {
  needs('sh');
  const killed = gate();
  let isKilled = false;
  const team = await startTeam(
    { agents: [{ id: 'a', skills: ['write_file'], output: OUTPUT }] },
    (one) => {
      const { agent, task, results, prompt, body } = one;
      if (!agent) return JSON.stringify({ reason: 'So I find.', passed: !prompt.includes('about the ship') });
      const thing = task.replace('Measure the ', '');
      if (thing === 'pin; false' && !isKilled) return (killed.open(), hang(one));
      const content = body.model === 'other' && thing === 'ant' ? 'giant' : thing;
      if (results.length === 0) return [call('write_file', { path: 'note.txt', content })];
      return JSON.stringify({ size: thing === 'hill' && body.model !== 'other' ? 9 : 2, big: true });
    },
    {
      models: { scripted: ['completion', 'tools'], other: ['completion', 'tools'] },
      files: {
        'test.checks/sizes.check.yaml': CHECK,
        'test.checks/sizes.csv':
          'My cases\n\nThing;Size;Big\nant;2;TRUE\npin; false;2;true\nhill;2.0;True\nship;2;true\n'.replace(
            'pin; false',
            '"pin; false"',
          ),
      },
    },
  );
  const team_path = team.path;
  expect(await team.api.call('check.list', { team_path })).toMatchObject([{ id: 'sizes', rows: 4 }]);
  const columns = [{}, { model: 'other' }];
  const order = { team_path, ids: ['sizes'], columns, times: 1, allow: ['*'], resumes: true };
  const [before, after] = (await team.api.call('check.start', order)).score_ids;
  await killed.opened;
  await team.engine.close();
  isKilled = true;

  const { api } = await team.openHost();
  const scores = () => api.call('check.scores', { team_path });
  expect(await scores()).toMatchObject([
    { total: 0 },
    { state: 'interrupted', passed: 1, total: 1, planned: 4 },
  ]);
  await api.call('check.resume', { team_path });
  await expect.poll(async () => (await scores()).map(({ state }) => state)).toEqual(['done', 'done']);
  expect(await scores()).toMatchObject([
    { passed: 2, total: 4, models: ['other'] },
    { passed: 2, total: 4, model_judged: 3 },
  ]);
  const { trials } = await api.call('check.score', { score_id: before });
  expect(trials.map(({ failures }) => failures)).toEqual([
    [],
    [],
    ['"size" is 9, and should be "2.0".'],
    ['Model-judged: So I find.'],
  ]);
  expect(trials[0].judged).toEqual({ model: 'scripted', reason: 'So I find.' });
  expect(await api.call('check.compare', { team_path, before, after })).toMatchObject({
    cases: 4,
    fixed: [{ case: { row: 3 } }],
    broke: [
      {
        case: { row: 1 },
        after: { failures: ['`cell1=\'ant\'; grep -qx "$cell1" note.txt` ended with exit code 1.'] },
      },
    ],
    chance: 1,
  });
  expect((await api.call('run.list', {})).filter(({ ended_at }) => ended_at === null)).toEqual([]);

  await api.call('run.delete', { which: { run_ids: [trials[3].run_id] } });
  const kept = await api.call('check.score', { score_id: before });
  expect([kept.passed, kept.total, JSON.stringify(kept).includes('ship')]).toEqual([2, 4, false]);
});
