import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliWithTeam } from '../kit/cli-driver';
import { call } from '../kit/scripted-model';
import { needs } from '../kit/system';

test('run takes a folder, a mode, a file and a task on stdin, and offers the changes for review', async () => {
  needs('sh');
  const cli = await cliWithTeam(
    ({ results }) => (results[0] ? 'Done' : [call('run_command', { command: 'echo made | tee out.txt' })]),
    { agents: [{ id: 'coder', skills: ['run_command'] }] },
  );
  cli.write('project/readme.md', 'Hello');
  cli.write('notes.txt', 'The blue one');
  const running = cli.start(
    ...'run team.yaml - --workspace project --mode free --attach notes.txt'.split(' '),
  );
  running.child.stdin.end('Paint it\n');
  const { code, stderr } = await running.ended;
  expect(code, stderr).toBe(0);
  expect(JSON.stringify(cli.model.calls[0])).toMatch(/Paint it.*notes\.txt.*The blue one/);
  expect(readFileSync(join(cli.folder, 'project/out.txt'), 'utf8')).toBe('made\n');
  expect(stderr).toContain('│ made\n');
  expect(stderr).toMatch(/1 file changed\. To review: muster changes \w+ --diff/);

  await cli.muster('save-check', /^Run (\w+)/m.exec(stderr)![1]!, '--name', 'paint');
  expect(readFileSync(join(cli.folder, 'team.checks/paint.check.yaml'), 'utf8')).toContain(
    'workspace: project',
  );
  const live = await cli.muster('test', 'team.yaml');
  expect(live.code, live.stdout).toBe(0);

  const mistyped = await cli.muster('run', 'team.yaml', 'Go', '--workspace', 'projekt');
  expect(mistyped).toMatchObject({ code: 2, stderr: expect.stringContaining('Did you mean') });
});
