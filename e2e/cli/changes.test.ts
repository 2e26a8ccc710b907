import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliWithTeam, onTerminal } from '../kit/cli-driver';
import { descendantsOf } from '../kit/processes';
import { call } from '../kit/scripted-model';
import { needs } from '../kit/system';

test('the changes of a run that was killed in mid-command are listed, undone and redone', async () => {
  needs('sh');
  const command = 'echo new > a.txt; rm b.txt; echo c > c.txt; sleep 60';
  const cli = await cliWithTeam(() => [call('run_command', { command })], {
    lead: 'lead',
    agents: [{ id: 'lead', skills: ['run_command'] }],
  });
  const { muster, json } = cli;
  const read = (name: string) => readFileSync(join(cli.workspace, name), 'utf8');
  for (const name of ['a.txt', 'b.txt']) cli.write(`work/${name}`, 'old\n');
  const running = cli.start('run', 'team.yaml', 'Go', '--allow', 'run_command');
  const run = await running.shows('stderr', /Run (\w+)/);
  await expect.poll(() => readdirSync(cli.workspace)).toContain('c.txt');
  await expect.poll(() => read('c.txt')).toBe('c\n');
  for (const pid of [running.child.pid!, ...descendantsOf(running.child.pid!)]) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch {
      // It went with its parent.
    }
  }
  await running.ended;

  expect((await json('changes', run)).value).toEqual([
    { path: 'a.txt', change: 'modified' },
    { path: 'b.txt', change: 'deleted' },
    { path: 'c.txt', change: 'added' },
  ]);
  cli.write('work/c.txt', 'mine\n');
  const asked = onTerminal(cli, 'undo', run);
  await asked.shows('stdout', /Restore a.txt.*Leave c.txt.*\[y\/N\]/s);
  asked.child.stdin.write('n\n');
  expect((await asked.ended).code).toBe(1);
  expect(read('a.txt')).toBe('new\n');

  expect(await muster('undo', run, '--path', 'a.txt')).toMatchObject({ code: 0, stdout: 'Restored a.txt\n' });
  expect(await muster('undo', run)).toMatchObject({
    code: 1,
    stdout: 'Restored b.txt\nLeft c.txt: It has changed since.\n',
  });
  expect(['a.txt', 'b.txt', 'c.txt'].map(read)).toEqual(['old\n', 'old\n', 'mine\n']);
  expect(await json('undo', run, '--redo')).toMatchObject({
    code: 0,
    value: { done: [{ path: 'b.txt', change: 'deleted' }], left: [] },
  });
  expect(await muster('undo', run, '--path', 'other.txt')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('did not change'),
  });
});
