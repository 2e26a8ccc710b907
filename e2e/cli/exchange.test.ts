import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { call, startModel } from '../support/scripted-model';
import { CLI, ROOT, createDesk, onTerminal } from './support';

const example = (name: string) => join(ROOT, 'examples', 'import', name);

test('an imported crew says what it lost, asks for its inputs, and runs in order', async () => {
  const model = await startModel(({ agent }) => `From ${agent}`);
  onTestFinished(() => model.close());
  const desk = createDesk();
  const { muster, write, folder } = desk;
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

  const run = onTerminal(desk, 'run', 't.yaml', 'Go', '--input', 'town=Delft');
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
  const [here, there] = [createDesk(), createDesk()];
  await here.muster('import', example('hermes'), '--out', 't.yaml');
  await here.muster('export', 't.yaml', '--out', join(there.folder, 'team.zip'));
  await there.muster('import', 'team.zip', '--out', 'new/t.yaml');
  const run = there.launch(process.execPath, [CLI, 'run', 'new/t.yaml', 'Count', '--to', 'counter'], {
    OLLAMA_HOST: model.url,
  });
  expect(await run.ended).toMatchObject({ code: 0, stdout: '3\n' });

  await here.muster('export', 't.yaml', '--format', 'hermes', '--out', 'folders');
  expect((await here.muster('import', 'folders')).stdout).toBe(
    readFileSync(join(here.folder, 't.yaml'), 'utf8'),
  );
});
