import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliWithTeam } from '../kit/cli-driver';
import { connect, serve } from '../kit/clients/web';
import { descendantsOf, processes } from '../kit/processes';
import { delegating } from '../kit/samples/delegating-pair';
import { call, gate, hang } from '../kit/scripted-model';
import { needs } from '../kit/system';

const RUN_ID = /^Run (\S+)$/m;

test('other hosts follow a run, and closing them leaves it alone', async () => {
  const { open, opened } = gate();
  const cli = await cliWithTeam(delegating(() => opened.then(() => 'Late.')));
  const [staying, leaving] = await Promise.all([serve(cli), serve(cli)]);
  const api = await connect(staying);
  const owner = cli.start('run', 'team.yaml', 'Go.');
  const run_id = await owner.shows('stderr', RUN_ID);
  const [follower, quitter] = [cli.start('resume', run_id), cli.start('resume', run_id)];
  await Promise.all([follower, quitter].map(({ shows }) => shows('stderr', /Following it/)));

  leaving.child.kill();
  needs('signals');
  quitter.child.kill('SIGINT');
  await Promise.all([leaving.ended, quitter.ended]);
  expect((await cli.json('runs')).value).toMatchObject([{ run_id, status: 'running' }]);

  open();
  expect(await owner.ended).toMatchObject({ code: 0, stdout: 'Report: Late.\n' });
  expect(await follower.ended).toMatchObject({ code: 0, stdout: 'Report: Late.\n' });
  await expect
    .poll(() => api.notices.findLast(({ type }) => type === 'run'))
    .toMatchObject({ run: { run_id, status: 'completed' } });
  expect(cli.model.calls).toHaveLength(3);
});

test('stop reaches a run that another host owns', async () => {
  const cli = await cliWithTeam(delegating(hang));
  const api = await connect(await serve(cli));
  const { path } = await api.call('team.open', { path: join(cli.folder, 'team.yaml'), trust: true });
  const { run_id } = await api.call('run.start', { team_path: path, prompt: 'Go.' });
  await expect.poll(() => cli.model.calls.length).toBe(2);

  expect((await cli.muster('stop', run_id)).code).toBe(0);

  expect(await api.call('run.get', { run_id })).toMatchObject({ status: 'cancelled' });
  await expect.poll(() => cli.model.calls[1].signal.aborted).toBe(true);
});

test.each(['SIGKILL', 'SIGTERM'] as const)(
  'after %s no agent is left, the run reads as interrupted, and it resumes where it was',
  async (signal) => {
    let stalls = true;
    const { start, json, model } = await cliWithTeam(delegating((one) => (stalls ? hang(one) : 'Found.')));
    const run = start('run', 'team.yaml', 'Go.');
    const run_id = await run.shows('stderr', RUN_ID);
    await expect.poll(() => model.calls.length).toBe(2);
    const agents = descendantsOf(run.child.pid!);
    expect(agents.length).toBeGreaterThanOrEqual(2);

    run.child.kill(signal);

    await run.ended;
    await expect.poll(() => agents.filter((pid) => processes().has(pid))).toEqual([]);
    expect((await json('runs')).value).toMatchObject([{ run_id, status: 'interrupted' }]);
    stalls = false;
    expect(await json('resume', run_id)).toMatchObject({
      code: 0,
      value: { run_id, answer: 'Report: Found.' },
    });
    expect(model.calls.map(({ agent }) => agent)).toEqual(['pm', 'worker', 'worker', 'pm']);
  },
);

test('a command that was cut off is not run again: a person supplies its result', async () => {
  needs('sh');
  const command = call('run_command', { command: 'echo once >> log.txt; sleep 600' });
  const { start, muster, json, workspace } = await cliWithTeam(({ results }) => results[0] ?? [command], {
    lead: 'a',
    agents: [{ id: 'a', skills: ['run_command'] }],
  });
  const log = join(workspace, 'log.txt');
  const run = start('run', 'team.yaml', 'Go.', '--allow', '*');
  const run_id = await run.shows('stderr', RUN_ID);
  await expect.poll(() => existsSync(log) && readFileSync(log, 'utf8')).toBe('once\n');
  const started = descendantsOf(run.child.pid!);
  run.child.kill('SIGKILL');
  await expect.poll(() => started.filter((pid) => processes().has(pid))).toEqual([]);

  const { code, value } = await json('resume', run_id, '--allow', '*');
  expect({ code, value }).toMatchObject({ code: 3, value: { approvals: [{ kind: 'unknown_outcome' }] } });
  const [{ approval_id }] = value.approvals;
  expect((await muster('approve', approval_id, 'supply')).code).toBe(2);
  expect((await muster('approve', approval_id, 'supply', '--result', 'It ran.')).code).toBe(0);

  expect(await muster('resume', run_id)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('It ran.'),
  });
  expect(readFileSync(log, 'utf8')).toBe('once\n');
});
