import { expect, test } from 'vitest';
import { cliWithTeam, onTerminal } from '../kit/cli-driver';
import { delegating } from '../kit/samples/delegating-pair';
import { gate } from '../kit/scripted-model';

const echoing = delegating(({ task }) => `Did "${task}"`);

test('--break pauses a run, "debug" decides, and a resume stops only where it is told to', async () => {
  const { muster, json } = await cliWithTeam(echoing);
  expect(await muster('run', 'team.yaml', 'Go', '--break', 'worker:pm')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no edge from worker to pm'),
  });
  const paused = await json('run', 'team.yaml', 'Go', '--break', 'Manager:worker');
  const { run_id } = paused.value;
  expect(paused).toMatchObject({ code: 3, value: { status: 'paused', held: [{ receiver_id: 'worker' }] } });
  expect(paused.stderr).toContain(`muster debug ${run_id} continue`);
  expect((await muster('debug', run_id)).stdout).toMatch(/Manager → worker[^]*Look it up/);
  expect((await muster('debug', run_id, 'continue', '--text', 'Lost')).code).toBe(2);
  expect((await muster('debug', run_id, 'send', '--text', 'Count sheep')).code).toBe(0);
  expect(await json('resume', run_id)).toMatchObject({
    code: 0,
    value: { answer: 'Report: Did "Count sheep"' },
  });
});

test('a run that is halted from elsewhere waits for whoever did that', async () => {
  const [asked, answered] = [gate(), gate()];
  const { muster, start } = await cliWithTeam(
    delegating(async () => {
      asked.open();
      await answered.opened;
      return 'Found';
    }),
  );
  const run = start('run', 'team.yaml', 'Go');
  const run_id = await run.shows('stderr', /Run (\w+)/);
  await asked.opened;
  await muster('debug', run_id, 'step');
  answered.open();
  await run.shows('stderr', /debugged elsewhere/);
  await muster('debug', run_id, 'answer', '--text', 'Mine');
  await run.shows('stderr', /Held: Report: Mine/);
  await muster('debug', run_id, 'continue');
  expect(await run.ended).toMatchObject({ code: 0, stdout: 'Report: Mine\n' });
});

test('on a terminal, the command asks what to do with a held message', async () => {
  const cli = await cliWithTeam(echoing);
  const { child, shows, ended } = onTerminal(cli, 'run', 'team.yaml', 'Go', '--break', 'worker');
  await shows('stdout', /6\) drop: /);
  child.stdin.write('edit\n');
  await shows('stdout', /The new text: /);
  child.stdin.write('Count sheep\n');
  await shows('stdout', /INFORM from worker[^]*6\) drop: /);
  child.stdin.write('1\n');
  expect(await ended).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Report: Did "Count sheep"'),
  });
});

test('"fork" runs on from a listed point, and "compare" shows where that led', async () => {
  const { muster, json, model } = await cliWithTeam(echoing);
  const { run_id } = (await json('run', 'team.yaml', 'Go')).value;
  const at = /^(\d+) +Manager → worker/m.exec((await muster('fork', run_id, '--list')).stdout)![1];
  expect((await muster('fork', run_id, '--at', at, '--dry-run')).stdout).toContain(
    'from the request from Manager to worker, and reuses 1 model call.',
  );
  expect(await json('fork', run_id, '--at', 'nowhere')).toMatchObject({ code: 2, value: { run_id: null } });

  const fork = await json('fork', run_id, '--at', at, '--text', 'Count sheep');
  expect(fork).toMatchObject({ code: 0, value: { answer: 'Report: Did "Count sheep"' } });
  expect(model.calls).toHaveLength(5);
  const { stdout } = await muster('compare', fork.value.run_id);
  expect(stdout).toMatch(/Model calls +3 +3 \(1 reused\)/);
  expect(stdout).toMatch(/diverge here:\nA .*Look it up\.\nB .*\(by hand\): Count sheep/);
  expect((await muster('compare', run_id)).code).toBe(2);
});
