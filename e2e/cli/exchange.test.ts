import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cliDriver, onTerminal } from '../kit/cli-driver';
import { CLI, ROOT } from '../kit/paths';
import { call, startModel } from '../kit/scripted-model';

const example = (name: string) => join(ROOT, 'examples', 'import', name);

test('an imported crew says what it lost, asks for its inputs, and runs in order', async () => {
  const model = await startModel(({ agent }) => `From ${agent}`);
  onTestFinished(() => model.close());
  const cli = cliDriver();
  const { muster, write, folder } = cli;
  expect(await muster('import', example('crewai'), '--out', 't.yaml')).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/2 agents, 1 edge.*asks for: town, days.*TramTimesTool/s),
  });
  write('t.yaml', `${readFileSync(join(folder, 't.yaml'))}model: { base_url: "${model.url}" }\n`);
  const [again, unasked] = await Promise.all([
    muster('import', example('crewai'), '--out', 't.yaml'),
    muster('run', 't.yaml', 'Go'),
  ]);
  expect(again).toMatchObject({ code: 2, stderr: expect.stringContaining('exists already') });
  expect(unasked).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--input town=VALUE --input days=VALUE'),
  });

  const run = onTerminal(cli, 'run', 't.yaml', 'Go', '--input', 'town=Delft');
  await run.shows('stdout', /days: /);
  run.child.stdin.write('3\n');
  expect(await run.ended).toMatchObject({ code: 0, stdout: expect.stringContaining('From planner') });
  expect(model.calls.map(({ prompt }) => prompt)).toEqual([
    expect.stringContaining('ten sights in Delft'),
    expect.stringMatching(/plan for 3 days.*From scout/s),
  ]);
});

test('a bundle runs its own skill on a machine that never had it', async () => {
  const model = await startModel(({ results }) => results[0] ?? [call('count_letters', { text: 'a b c' })]);
  onTestFinished(() => model.close());
  const [here, there] = [cliDriver(), cliDriver()];
  await here.muster('import', example('hermes'), '--out', 't.yaml');
  await here.muster('export', 't.yaml', '--out', join(there.folder, 'team.muster'));
  await there.muster('import', 'team.muster', '--out', 'new/t.yaml');
  const run = there.launch(process.execPath, [CLI, 'run', 'new/t.yaml', 'Count', '--to', 'counter'], {
    OLLAMA_HOST: model.url,
  });
  expect(await run.ended).toMatchObject({ code: 0, stdout: '3\n' });

  here.write('other.yaml', 'Mine');
  expect(await here.muster('export', 't.yaml', '--out', 'other.yaml')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/exists already.*--force/s),
  });
  expect(readFileSync(join(here.folder, 'other.yaml'), 'utf8')).toBe('Mine');

  await here.muster('export', 't.yaml', '--format', 'hermes', '--out', 'folders');
  expect((await here.muster('import', 'folders')).stdout).toBe(
    readFileSync(join(here.folder, 't.yaml'), 'utf8'),
  );
});

test('a bundle’s check passes offline elsewhere, through an inner team with inputs', async () => {
  const model = await startModel(({ agent }) => `From ${agent}`);
  onTestFinished(() => model.close());
  const [here, there] = [cliDriver(), cliDriver()];
  const inner = {
    version: 1,
    name: 'Inner',
    lead: 'poet',
    inputs: { topic: null, tone: { default: 'verse' } },
    agents: [{ id: 'poet', instructions: 'Write on {topic} in {tone}.' }],
  };
  const team = join(there.folder, 'old.team.json');
  there.write('old.team.json', JSON.stringify(inner));
  const outer = {
    version: 1,
    name: 'Outer',
    lead: 'desk',
    model: { base_url: model.url },
    agents: [{ id: 'desk', team }],
  };
  here.write('t.json', JSON.stringify(outer));
  expect((await here.muster('validate', 't.json')).stderr).toContain('"desk" needs the input "topic"');
  here.write('t.json', JSON.stringify({ ...outer, inputs: { topic: null } }));
  const run = await here.muster('run', 't.json', 'Go', '--input', 'topic=tides', '--json');
  expect(model.calls[0]!.prompt).toContain('Write on tides in verse.');
  await here.muster('save-check', JSON.parse(run.stdout).run_id, '--contains', 'From');
  await here.muster('export', 't.json', '--out', join(there.folder, 'team.zip'));

  rmSync(team);
  await there.muster('import', 'team.zip', '--out', 'new/mine.yaml');
  expect(await there.muster('test', 'new/mine.yaml', '--offline')).toMatchObject({ code: 0 });
  expect(model.calls).toHaveLength(1);
});
