// What users of such tools lose: a team to a failed save, a conversation to a restart, a secret to an export.
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { exportTrace } from '../../../src-main/domain/trace-file';
import { Versions } from '../../../src-main/engine/teams/versions';
import { EXPORT_FORMATS } from '../../../src-main/protocol/team/exchange';
import { unzip } from '../../../src-main/team-files/export/archive';
import { cliDriver } from '../../kit/cli-driver';
import { startTeam } from '../../kit/engine-driver';
import { CLI } from '../../kit/paths';
import { tempFolder } from '../../kit/temporary';

test('a save that is cut short leaves the last good team', async () => {
  const { muster, launch, write, folder } = cliDriver();
  const good = 'version: 1\nname: Good\nlead: a\nagents: [{ id: a }]\n';
  write('t.team.yaml', good);
  write('long.yaml', `${good}# ${'long '.repeat(20_000)}\n`);
  // The system ends the write at the limit on a file's size, as a full disk would.
  const args = [process.execPath, CLI, 'import', 'long.yaml', '--out', 't.team.yaml', '--force'];
  const cut = await launch('sh', ['-c', 'ulimit -f 8; exec "$@"', 'sh', ...args]).ended;
  expect(cut).toMatchObject({ code: 1, stderr: expect.stringContaining('could not be written') });
  expect(readFileSync(join(folder, 't.team.yaml'), 'utf8')).toBe(good);
  expect((await muster('export', 't.team.yaml')).stdout).toContain('name: Good');
});

test('a file that another program cut short is noticed, and its last good version comes back', async () => {
  const { api, path } = await startTeam({ agents: ['a'] }, () => 'Done');
  const opened = await api.call('team.open', { path });
  const saved = await api.call('team.save', {
    path,
    team: { ...opened.team, name: 'Edited' },
    revision: opened.revision,
  });
  await expect(
    api.call('source.save', { path, text: opened.text, revision: opened.revision }),
  ).rejects.toThrow('changed by another');
  await expect(api.call('source.save', { path, text: '{', revision: saved.revision })).rejects.toThrow(
    ':1: Syntax error',
  );

  const notices: unknown[] = [];
  api.subscribe((notice) => notices.push(notice));
  await api.call('source.watch', { path });
  const half = saved.text.slice(0, 60);
  await vi.waitFor(
    () => {
      writeFileSync(path, half);
      expect(notices).toContainEqual({ type: 'team', path });
    },
    { timeout: 45_000, interval: 200 },
  );

  expect((await api.call('version.restore', { path })).text).toBe(saved.text);
  const versions = await api.call('version.list', { path });
  const texts = await Promise.all(versions.map(({ id }) => api.call('version.read', { path, id })));
  expect(texts).toEqual([saved.text, half, saved.text, opened.text]);
  expect(readdirSync(dirname(path))).toEqual(['test.team.json']);
});

test('edits that are kept as a copy of a bundle have its skills, checks and inner teams', async () => {
  const { api } = await startTeam({ agents: ['a'] }, () => 'Done');
  const files = Object.entries({
    'top.team.yaml':
      '{ version: 1, name: Top, lead: a, agents: [{ id: a, skills: [style] }, { id: b, team: in/low.yaml }] }',
    'top.checks/one.check.yaml': '{ version: 1, name: One, input: Go }',
    'skills/style/SKILL.md': '---\nname: style\ndescription: How to write.\n---\nBe brief.',
    'in/low.yaml': '{ version: 1, name: Low, lead: c, agents: [{ id: c }] }',
  }).map(([path, text]) => ({ path, base64: btoa(text) }));
  const { path, team } = await api.call('exchange.import', { source: { files }, index: 0 });
  writeFileSync(path, 'Broken: [');
  const edited = { ...team, name: 'Mine', workspace: 'work' };
  const copy = await api.call('team.copy', { path, team: edited });
  expect(copy).toMatchObject({ trusted: false, workspace: join(dirname(path), 'work') });
  const { files: packed } = await api.call('exchange.export', { path: copy.path, format: 'bundle' });
  expect(packed).toEqual([
    'mine.team.yaml',
    'skills/style/SKILL.md',
    'mine.checks/one.check.yaml',
    'teams/low/low.team.yaml',
  ]);
  expect((await api.call('team.list', {})).filter(({ needed_by }) => needed_by)).toMatchObject([
    { path, needed_by: ['Mine'] },
  ]);
});

test('of the app’s saves the last of each minute is kept, up to 100 versions', async () => {
  let now = 60_000;
  const versions = new Versions(tempFolder(), () => now);
  const texts = async () => Promise.all((await versions.list('t')).map(({ id }) => versions.read('t', id)));
  await versions.keep('t', 'found', 'found');
  for (const text of ['a', 'ab', 'ab']) await versions.keep('t', text, 'edited');
  now += 60_000;
  await versions.keep('t', 'abc', 'edited');
  expect(await texts()).toEqual(['abc', 'ab', 'found']);
  for (let count = 0; count < 98; count++) await versions.keep('t', String(count), 'found');
  expect((await texts()).slice(98)).toEqual(['abc', 'ab']);
});

test('after a restart a chat has its earlier answer and its inputs, and no export has its secret', async () => {
  vi.stubEnv('TEAM_DATA_KEY', 'plain-looking-value');
  onTestFinished(() => void vi.unstubAllEnvs());
  const agents = [{ id: 'a', instructions: 'Write on {topic} in {tone}, as {json}.' }];
  const inputs = { topic: null, tone: { default: 'verse' } };
  const team = await startTeam(
    { agents, inputs, model: { api_key: '${env:TEAM_DATA_KEY}' } },
    () => 'Forty-two',
  );
  const team_path = team.path;
  const start = (more: object) =>
    team.api.call('run.start', { team_path, prompt: 'Use plain-looking-value', ...more });
  await expect(start({})).rejects.toThrow('needs a value for topic');
  await expect(start({ inputs: { topik: 'x' } })).rejects.toThrow('no input "topik"');
  const { run_id, chat_id } = await start({ inputs: { topic: '$& {tone} plain-looking-value' } });
  await team.finish(run_id);
  await team.engine.close();

  const { api, finish } = await team.openHost();
  await finish((await api.call('run.start', { team_path, chat_id, prompt: 'What did you say?' })).run_id);
  expect(team.model.calls.at(-1)!.prompt).toMatch(
    /Write on \$& \{tone\} \[secret\] in verse, as \{json\}.*Forty-two/s,
  );
  expect((await api.call('run.fork_preview', { run_id, seq: 2 })).changes).toEqual([]);

  team.writeTeam({
    agents: [{ id: 'a', name: 'plain-looking-value' }],
    model: { api_key: '${env:TEAM_DATA_KEY}' },
  });
  const exported: string[] = [];
  for (const format of EXPORT_FORMATS) {
    const { base64, files } = await api.call('exchange.export', { path: team_path, format });
    const bytes = Buffer.from(base64, 'base64');
    exported.push(String(files.length > 0 ? files.map((await unzip('a.zip', bytes)).read) : bytes));
  }
  let trace = '';
  for await (const piece of (await exportTrace(api, { run_id, format: 'events' })).pieces) trace += piece;
  for (const text of [...exported, trace]) {
    expect(text).toContain('secret');
    expect(text).not.toContain('plain-looking-value');
  }
});
