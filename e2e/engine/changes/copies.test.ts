import { existsSync, readFileSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { RunEvent } from '../../../src-main/protocol/events/events';
import { runCheck } from '../../kit/run-check';
import { type ModelCall, call } from '../../kit/scripted-model';
import { needs } from '../../kit/system';
import { sh, startEditingTeam, treeOf, write } from './editing-team';

const startOfSkill = (events: RunEvent[], nth: number) =>
  events.filter((event) => event.type === 'step_started' && event.input.kind === 'tool')[nth].seq;

test('a fork works on the files as they were, and its changes are compared, applied and taken back', async () => {
  needs('sh');
  const team = await startEditingTeam({ 'work/given': 'g0', 'work/clash': 'c0' });
  const { api } = team;
  // The second command writes something else each time.
  const original = await team.play(
    sh('printf early > early'),
    sh('cat given early > seen; od -An -N8 -tx /dev/urandom | tee result > clash'),
  );
  team.edit('given', 'g1');
  team.edit('clash', 'by the user');
  team.edit('later', 'later');
  const real = treeOf(team.workspace);
  const forking = { run_id: original.run_id, seq: startOfSkill(original.events, 1), allow: ['*'] };
  expect((await api.call('run.fork_preview', forking)).files).toContain('as they were at this point');
  const fork = await team.finish((await api.call('run.fork', forking)).run_id);
  const { workspace: copy, copied_from } = fork.state.start;
  expect(copied_from).toBe(team.workspace);
  expect([team.read('seen', copy), team.read('later', copy)]).toEqual(['g0early', undefined]);
  expect(await team.changes(fork.run_id)).toEqual([
    'modified clash',
    'added early',
    'added result',
    'added seen',
  ]);
  const { files } = await api.call('changes.compare', { a: original.run_id, b: fork.run_id });
  expect(files.map(({ path }) => path)).toEqual(['clash', 'result']);

  const { chat_id } = fork;
  const source = { base64: btoa('sent') };
  const sent = await api.call('chat.attach', { team_path: team.path, chat_id, name: 'sent.txt', source });
  const next = await team.run(team.plan(sh(`cat result '${sent.path}' > next`)), {
    chat_id,
    allow: ['*'],
  });
  expect(team.read('next', copy)).toBe(`${team.read('result', copy)}sent`);
  expect(treeOf(team.workspace)).toEqual(real);

  // A fork of the later turn has the earlier one's changes too, and outlives both.
  const second = await team.finish(
    (await api.call('run.fork', { run_id: next.run_id, seq: 2, allow: ['*'] })).run_id,
  );
  const result = team.read('result', copy);
  expect(await team.restore(second.run_id, { action: 'apply' })).toEqual({
    done: ['next', 'result'],
    left: { clash: 'It has changed since.' },
  });
  expect(['result', 'clash', 'given'].map((path) => team.read(path))).toEqual([result, 'by the user', 'g1']);
  await api.call('run.delete', { which: { run_ids: [fork.run_id] } });
  expect(existsSync(copy)).toBe(true);
  await api.call('run.delete', { which: { run_ids: [next.run_id] } });
  expect(existsSync(copy)).toBe(false);
  await team.restore(second.run_id, { action: 'unapply' });
  expect(treeOf(team.workspace)).toEqual(real);
  await expect(team.restore(original.run_id, { action: 'apply' })).rejects.toThrow('nothing to apply');

  await api.call('run.delete', { which: { ended_before: Date.now() + 1 } });
  expect(readdirSync(join(team.home, 'copies'))).toEqual([]);
  expect(readFileSync(join(team.home, 'file-versions/versions.sqlite'), 'latin1')).not.toContain('g0early');
});

test('commands work in a copy, and the rules of the real folder hold there', async () => {
  needs('sh');
  const team = await startEditingTeam(
    {
      'package.json': JSON.stringify({ scripts: { test: 'node test.js' } }),
      'test.js': 'console.log(require("dep"), require("own"))',
      'node_modules/dep/index.js': 'module.exports = "dep"',
      'own/index.js': 'module.exports = "then"',
      '.env': 'TOKEN=hunter2hunter2',
      'skills/README.txt': 'Skills',
    },
    {
      workspace: '.',
      agents: [{ id: 'lead', skills: ['read_document', 'search_files', 'write_file', 'run_command'] }],
    },
  );
  const root = join(team.workspace, '..');
  symlinkSync(join(root, 'own'), join(root, 'node_modules/own'));
  let results: string[] = [];
  const original = await team.play(
    sh(`npm test --silent; cat .env ${root}/.env; echo x > skills/evil.js`),
    call('write_file', { path: 'skills/other.js', content: '' }),
    call('search_files', { query: 'TOKEN' }),
    write(join(root, 'by-path.txt'), 'Text'),
    (asked: ModelCall) => (results = asked.results),
  );
  await team.restore(original.run_id);
  team.write('own/index.js', 'module.exports = "now"');
  const real = treeOf(root);
  const fork = await team.finish(
    (await team.api.call('run.fork', { run_id: original.run_id, seq: 2, allow: ['*'] })).run_id,
  );
  expect(results[0]).toContain('dep then');
  expect(results[1]).toContain('read-only');
  expect(results.join()).not.toContain('hunter2');
  expect(await team.changes(fork.run_id)).toEqual(['added by-path.txt']);
  expect(treeOf(root)).toEqual(real);
});

test('each live run of a check has its own copy, of which the latest stay', async () => {
  needs('sh');
  const team = await startEditingTeam({ 'work/count': '' });
  const input = team.plan(sh('printf x >> count'));
  team.write(
    'test.checks/adds.check.yaml',
    JSON.stringify({ version: 1, name: 'Adds', input, expect: { contains: ['Done'] } }),
  );
  const runs: string[] = [];
  for (let count = 0; count < 6; count++)
    runs.push((await runCheck(team.api, { team_path: team.path, id: 'adds', allow: ['*'] })).run_id);
  expect(team.read('count')).toBe('');
  const starts = await Promise.all(runs.map(async (run_id) => (await team.state(run_id)).start));
  expect(starts.map(({ workspace }) => team.read('count', workspace))).toEqual([
    undefined,
    'x',
    'x',
    'x',
    'x',
    'x',
  ]);

  await team.run(input, { chat_id: starts[0].chat_id, allow: ['*'] });
  expect([team.read('count'), team.read('count', starts[0].workspace)]).toEqual(['', 'xx']);
});

test('a run of which no versions are kept says so, and forks from the files as they are', async () => {
  needs('sh');
  const team = await startEditingTeam();
  const { run_id } = await team.play(sh('printf x >> count'));
  rmSync(join(team.home, 'file-versions'), { recursive: true });
  team.edit('count', 'now ');
  expect(await team.api.call('changes.list', { run_id })).toMatchObject({
    files: [],
    note: expect.stringContaining('No versions'),
  });
  expect(await team.api.call('attachment.read', { run_id, path: 'count' })).toMatchObject({
    base64: btoa('now '),
    kept: false,
  });
  const forking = { run_id, seq: 2, allow: ['*'] };
  expect((await team.api.call('run.fork_preview', forking)).files).toContain('as they are now');
  const { state } = await team.finish((await team.api.call('run.fork', forking)).run_id);
  expect([team.read('count'), team.read('count', state.start.workspace)]).toEqual(['now ', 'now x']);
});
