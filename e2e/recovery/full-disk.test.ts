// On real limits: a small file system in a mount namespace of the test's own, and a limit on the size of files.
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliWithTeam } from '../kit/cli-driver';
import { connect, serve } from '../kit/clients/web';
import { CLI } from '../kit/paths';
import { HAS_PRLIMIT, limitFileSize } from '../kit/processes';
import { delegating } from '../kit/samples/delegating-pair';
import { gate } from '../kit/scripted-model';

const CAN_MOUNT = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', tmpdir()]).status === 0;

async function onSmallDisk(cli: Awaited<ReturnType<typeof cliWithTeam>>) {
  mkdirSync(cli.home);
  const mount = 'mount -t tmpfs -o size=32m none "$MUSTER_HOME" && echo mounted && exec cat';
  const holder = cli.launch('unshare', ['-rm', 'sh', '-c', mount]);
  await holder.shows('stdout', /mounted/);
  const enter = ['-t', String(holder.child.pid), '-U', '-m', '--preserve-credentials', `--wd=${cli.folder}`];
  const inside = (...command: string[]) => cli.launch('nsenter', [...enter, ...command]).ended;
  return {
    async json(...args: string[]) {
      const ended = await inside(process.execPath, CLI, ...args, '--json');
      expect(ended.stdout, ended.stderr).not.toBe('');
      return { ...ended, value: JSON.parse(ended.stdout) };
    },
    async fill() {
      const { stderr } = await inside('sh', '-c', 'LC_ALL=C cat /dev/zero >> "$MUSTER_HOME/filler"');
      expect(stderr).toContain('No space left');
    },
    makeRoom: () => inside('rm', join(cli.home, 'filler')),
  };
}

test.runIf(CAN_MOUNT)(
  'a disk that fills in mid-run is named, and the run goes on once there is room',
  async () => {
    let filled = false;
    const cli = await cliWithTeam(
      delegating(async () => {
        if (!filled) await disk.fill();
        filled = true;
        return 'Found.';
      }),
    );
    const disk = await onSmallDisk(cli);
    const stopped = await disk.json('run', 'team.yaml', 'Go.');
    const { run_id } = stopped.value;
    expect(stopped).toMatchObject({
      code: 1,
      value: { status: 'interrupted', error: { code: 'disk_full' } },
    });
    expect(stopped.stderr).toMatch(
      new RegExp(`no room left.*Free some disk space.*\\n.*muster resume ${run_id}`),
    );
    expect((await disk.json('runs')).value).toMatchObject([{ run_id, status: 'interrupted' }]);

    await disk.makeRoom();
    expect((await disk.json('resume', run_id)).value.answer).toBe('Report: Found.');
    expect(cli.model.calls.map(({ agent }) => agent)).toEqual(['pm', 'worker', 'worker', 'pm']);
  },
);

test.runIf(CAN_MOUNT)('on a disk with no room at all, runs can be listed and deleted', async () => {
  const long = randomBytes(300_000).toString('hex');
  const cli = await cliWithTeam(
    ({ task }) =>
      (response) =>
        response.end(
          `${JSON.stringify({ message: { content: task === 'Long.' ? long : 'Hi.' }, done: true })}\n`,
        ),
    { lead: 'a', agents: [{ id: 'a' }] },
  );
  const disk = await onSmallDisk(cli);
  const { run_id } = (await disk.json('run', 'team.yaml', 'Long.')).value;
  await disk.fill();
  expect((await disk.json('delete', run_id)).value.freed_bytes).toBeGreaterThan(long.length);
  expect((await disk.json('run', 'team.yaml', 'Go.')).value.answer).toBe('Hi.');
});

test.runIf(HAS_PRLIMIT)(
  'a host that cannot write stays up, and another takes its run once it can',
  async () => {
    const { open, opened } = gate();
    const cli = await cliWithTeam(delegating(() => opened.then(() => 'Found.')));
    const server = await serve(cli);
    const api = await connect(server);
    const { path } = await api.call('team.open', { path: join(cli.folder, 'team.yaml'), trust: true });
    const { run_id } = await api.call('run.start', { team_path: path, prompt: 'Go.' });
    await expect.poll(() => cli.model.calls).toHaveLength(2);
    limitFileSize(server.child.pid!, 1024);
    open();

    const full = { code: 'disk_full', retryable: true };
    await expect
      .poll(() => api.call('run.get', { run_id }))
      .toMatchObject({ status: 'interrupted', error: full });
    await expect(api.call('run.resume', { run_id })).rejects.toMatchObject({ problem: full });
    await expect(api.call('run.start', { team_path: path, prompt: 'More.' })).rejects.toMatchObject({
      problem: full,
    });

    limitFileSize(server.child.pid!, 'unlimited');
    await expect.poll(async () => (await cli.json('runs')).value).toMatchObject([{ status: 'interrupted' }]);
    expect((await cli.json('resume', run_id)).value.answer).toBe('Report: Found.');
    expect(await api.call('run.get', { run_id })).toMatchObject({ status: 'completed', error: null });
  },
);
