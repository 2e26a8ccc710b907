import { existsSync, mkdirSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliWithTeam } from '../kit/cli-driver';

test('a mistyped workspace is refused with the folder that was meant, and only a folder for results is made', async () => {
  const { folder, muster, write, model } = await cliWithTeam(() => 'Hi', {
    lead: 'pm',
    agents: [{ id: 'pm' }],
  });
  const text = readFileSync(join(folder, 'team.yaml'), 'utf8');
  const using = (workspace: string) => write('team.yaml', text.replace('./work', workspace));
  for (const name of ['project/src', 'Files', 'home']) mkdirSync(join(folder, name), { recursive: true });
  const before = readdirSync(folder);

  for (const [typed, meant] of [
    ['./projcet/src', 'project/src'],
    ['./file', 'Files'],
    ['./nowhere/work', ''],
  ] as const) {
    using(typed);
    const { code, stderr } = await muster('run', 'team.yaml', 'Go');
    expect([code, stderr]).toEqual([2, expect.stringContaining(`${join(folder, typed)} does not exist.`)]);
    expect(/Did you mean (.*)\?/.exec(stderr)?.[1]).toBe(meant ? join(folder, meant) : undefined);
  }
  expect((await muster('validate', 'team.yaml')).stderr).toContain('does not exist');
  expect([readdirSync(folder), model.calls]).toEqual([before, []]);

  using('./output');
  expect(await muster('run', 'team.yaml', 'Go')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('A run makes it'),
  });
  expect(existsSync(join(folder, 'output'))).toBe(true);

  using('./drafts');
  expect((await muster('import', 'team.yaml', '--out', 'new/t.yaml')).stderr).toContain(
    'is made, and is empty',
  );
  expect(existsSync(join(folder, 'new', 'drafts'))).toBe(true);
});
