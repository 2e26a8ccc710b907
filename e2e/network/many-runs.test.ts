// Checks, searches and batches start their own runs, which need the remote agents as much as a chat's do.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { Notice } from '../../src-main/protocol/api';
import { checksFolder } from '../../src-main/team-files/checks';
import { cliDriver, jsonLines } from '../kit/cli-driver';
import { invite, statusOf } from '../kit/clients/wire';
import { startTeam } from '../kit/engine-driver';
import { CLI, writerIn } from '../kit/paths';
import { provider, writeFolder } from '../kit/samples/standalone-folders';
import { type Script, ask, gate, startModel } from '../kit/scripted-model';

import { needs } from '../kit/system';

/** A team whose port one host has, and the command line as another host on the same data folder. */
async function listeningElsewhere(far: Script) {
  const team = await startTeam({ agents: ['pm'] }, ({ results }) =>
    results[0] ? JSON.parse(results[0]).response : [ask('far', 'Which colour?')],
  );
  const ownModel = await startModel(far);
  onTestFinished(() => ownModel.close());
  const [there, here] = [cliDriver(), cliDriver()];
  const folder = writeFolder(join(there.folder, 'far'), provider(ownModel.url), {});
  const { text, port } = await invite(team, 'far');
  there.start('join', text, '--config', folder, '--address', `127.0.0.1:${port}`);
  await expect.poll(() => statusOf(team, 'far')).toBe('online');
  const write = writerIn(checksFolder(team.path));
  write('cases.csv', ['thing', ...'abcdefghij'].join('\n'));
  write(
    'blue.check.yaml',
    "{ version: 1, name: Blue, cases: cases.csv, input: 'Paint {thing}.', expect: { contains: [Blue] } }",
  );
  const start = (...args: string[]) =>
    here.launch(process.execPath, [CLI, ...args], { MUSTER_HOME: team.home });
  return { team, here, start, ownModel };
}

test('checks and a search reach the agents that another host has, and views hear of them', async () => {
  let held: ReturnType<typeof gate> | undefined;
  const { team, start } = await listeningElsewhere(async () => (await held?.opened, 'Blue'));
  const tested = await start('test', team.path, '--json').ended;
  expect(JSON.parse(tested.stdout)).toMatchObject({ passed: true });

  const { api } = await team.openHost();
  const heard: Notice['type'][] = [];
  api.subscribe(({ type }) => heard.push(type));
  const team_path = team.path;
  held = gate();
  await api.call('check.start', { team_path, ids: ['blue'], columns: [{}], times: 1 });
  expect(await api.call('check.results', { team_path })).toMatchObject({ running: true });
  held.open();
  await expect.poll(() => api.call('check.results', { team_path })).toMatchObject({ running: false });
  await api.call('improve.start', { team_path, goal: 'score' });
  await expect
    .poll(() => api.call('improve.get', { team_path }))
    .toMatchObject({ search: { state: 'done' } });
  await expect.poll(() => heard).toEqual(expect.arrayContaining(['checks', 'improve']));
});

test('so does a batch, which Ctrl-C pauses only in the command that began it', async () => {
  needs('signals');
  const held = gate();
  const { team, here, start, ownModel } = await listeningElsewhere(() => held.opened.then(() => 'Blue'));
  here.write('rows.csv', 'thing\ndoor\nwall');
  const batch = () =>
    start('batch', team.path, 'rows.csv', '--prompt', 'Paint {thing}.', '--out', 'out.jsonl');
  const first = batch();
  await expect.poll(() => ownModel.calls.length).toBeGreaterThan(0);
  const follower = batch();
  await follower.shows('stderr', /Following it/);
  follower.child.kill('SIGINT');
  await follower.ended;
  expect(await team.api.call('batch.list', { team_path: team.path })).toMatchObject([{ state: 'running' }]);
  first.child.kill('SIGINT');
  await first.ended;
  expect(await team.api.call('batch.list', { team_path: team.path })).not.toMatchObject([
    { state: 'running' },
  ]);

  held.open();
  expect(await batch().ended).toMatchObject({ code: 0 });
  const rows = jsonLines(readFileSync(join(here.folder, 'out.jsonl'), 'utf8'));
  expect(rows.map(({ answer }) => answer)).toEqual(['Blue', 'Blue']);

  const { api } = await team.openHost();
  const heard: Notice['type'][] = [];
  api.subscribe(({ type }) => heard.push(type));
  const [{ batch_id }] = await api.call('batch.list', { team_path: team.path });
  await api.call('batch.run', { batch_id, again: 'all' });
  await expect.poll(() => heard).toContain('batches');
});

test('the same command follows checks that outlast it, and says so if their host ends', async () => {
  const held = gate();
  const { team, start, ownModel } = await listeningElsewhere(() => held.opened.then(() => 'Blue'));
  const killed = start('test', team.path);
  await expect.poll(() => ownModel.calls).toHaveLength(1);
  killed.child.kill('SIGKILL');
  await killed.ended;
  const { api } = await team.openHost();
  const order = { team_path: team.path, ids: ['blue'], columns: [{}], times: 1 };
  const [{ score_id }] = await api.call('check.scores', { team_path: team.path });
  expect(await api.call('check.start', order)).toEqual({ score_ids: [score_id], began: false });
  const follower = start('test', team.path);
  await follower.shows('stderr', /Following them/);
  follower.child.kill('SIGINT');
  await follower.ended;
  await expect(api.call('check.start', { ...order, times: 2 })).rejects.toThrow('running already');
  await api.call('check.stop', { team_path: team.path });

  const second = start('test', team.path);
  await expect.poll(() => api.call('check.scores', { team_path: team.path })).toHaveLength(2);
  await expect.poll(() => ownModel.calls).toHaveLength(2);
  await team.engine.close();
  expect(await second.ended).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('same command again'),
  });
});
