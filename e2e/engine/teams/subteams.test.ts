import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { startTeam } from '../../kit/engine-driver';
import { type Script, ask, call } from '../../kit/scripted-model';
import { type TeamSketch, teamFrom } from '../../kit/team-builder';

const file = (sketch: TeamSketch) => JSON.stringify(teamFrom(sketch));
const SKILL = `export default { name: 'stamp', description: 'Stamps', parameters: { type: 'object' }, effect: 'read',
  execute: (_, { workspace }) => workspace.root };`;

test('a team is one node: its edges act on the whole, and it keeps its own skills and workspace', async () => {
  const script: Script = ({ agent, task, results }) => {
    if (agent === 'pm') return results[0] ? JSON.parse(results[0]).response : [ask('desk', 'Write.')];
    if (agent === 'critic') return task.includes('edited 2') ? 'APPROVE' : 'REVISE: again.';
    if (agent === 'printer') return `printed: ${/edited \d/.exec(task)}`;
    if (agent === 'desk/editor') return `edited ${/draft (\d)/.exec(task)![1]}`;
    if (results.length === 0) return [call('stamp'), ask('printer', 'Out of bounds.')];
    return task.includes('sent your result back') ? 'draft 2' : 'draft 1';
  };
  const inner = file({
    agents: [{ id: 'writer', skills: ['stamp'], reach: 'registry' }, 'editor'],
    edges: ['writer>editor:next'],
  });
  const host = await startTeam(
    {
      agents: ['pm', { id: 'desk', team: 'desk/inner.team.json' }, 'critic', 'printer'],
      edges: ['pm>desk', 'desk>critic:review', 'desk>printer:next'],
    },
    script,
    { files: { 'desk/inner.team.json': inner, 'desk/skills/stamp.js': SKILL } },
  );
  await host.api.call('team.activate', { path: host.path });
  const folder = join(dirname(host.path), 'desk');
  await expect(host.start()).rejects.toMatchObject({ problem: { code: 'team_untrusted' } });
  await host.api.call('team.open', { path: join(folder, 'inner.team.json'), trust: true });

  const run = await host.run();
  expect(run).toMatchObject({ status: 'completed', answer: 'printed: edited 2' });
  const [stamp, refusal] = host.callsOf('desk/writer').at(-1)!.results;
  expect(stamp).toBe(join(folder, 'work'));
  expect(refusal).toContain('may not ask printer');
  expect(host.callsOf('desk')).toEqual([]);

  // The run has its own copy of the inner team, so it can be taken up from inside it.
  host.write('desk/inner.team.json', 'broken');
  const { seq } = run.events.findLast(
    (event) =>
      event.type === 'message' && event.via === 'next' && event.message.receiver_id === 'desk/editor',
  )!;
  const fork = await host.api.call('run.fork', { run_id: run.run_id, seq });
  expect((await host.finish(fork.run_id)).answer).toBe('printed: edited 2');
});

test('a team can lead, inside another that leads; a cycle and a missing file are refused', async () => {
  const node = (team: string) => ({ agents: [{ id: 'in', team }] });
  const host = await startTeam(
    node('a.team.json'),
    ({ agent, prompt }) => `${agent} remembers: ${prompt.includes('First')}`,
    {
      files: { 'a.team.json': file(node('b.team.json')), 'b.team.json': file({ agents: ['solo'] }) },
    },
  );
  for (const name of ['a', 'b'])
    await host.api.call('team.open', { path: join(dirname(host.path), `${name}.team.json`), trust: true });
  const { chat_id } = await host.run('First');
  expect((await host.run('Second', { chat_id })).answer).toBe('in/in/solo remembers: true');

  host.write('b.team.json', file(node('test.team.json')));
  await expect(host.start()).rejects.toThrow(
    'cannot contain itself: test.team.json → a.team.json → b.team.json → test.team.json',
  );
  host.write('b.team.json', file(node('gone.team.json')));
  await expect(host.start()).rejects.toThrow(/stands for the team gone.team.json. There is no file/);
});
