// Two machines are two network namespaces that this test makes, joined by a veth pair and to nothing else.
// It needs Linux with iproute2, and root or unprivileged user namespaces.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { cliDriver, jsonLines } from '../kit/cli-driver';
import { expectEveryRequestEndedOnce } from '../kit/events';
import { CLI, ROOT } from '../kit/paths';
import { MARK_SKILL, provider, writeFolder } from '../kit/samples/standalone-folders';

const [HOME, AWAY] = ['198.51.100.1', '198.51.100.2'];
const MODEL = 'http://127.0.0.1:11434';
const HOLD = ['sh', '-c', 'echo ready; exec cat'];
const PATH = `${process.env.PATH}:/usr/sbin:/sbin`;
const JITI = join(ROOT, 'node_modules', 'jiti', 'lib', 'jiti-cli.mjs');

/** A CLI driver of its own in a new namespace, which lasts as long as the process that holds it. */
async function machine(maker: string[]) {
  const cli = cliDriver();
  const holder = cli.launch(maker[0], [...maker.slice(1), ...HOLD]);
  await holder.shows('stdout', /ready/);
  const pid = String(holder.child.pid);
  const enter = ['nsenter', '--target', pid, '--user', '--net', '--preserve-credentials'];
  const node = (...args: string[]) => cli.launch(enter[0], [...enter.slice(1), process.execPath, ...args]);
  const ip = (line: string) =>
    execFileSync(enter[0], [...enter.slice(1), 'ip', ...line.split(' ')], { env: { PATH } });
  ip('link set lo up');
  const model = node(JITI, join(import.meta.dirname, 'namespace-model.ts'));
  await model.shows('stdout', /listening/);
  return { ...cli, pid, enter, ip, model, start: (...args: string[]) => node(CLI, ...args) };
}

test.runIf(process.platform === 'linux')(
  'a link between two machines is cut in mid-task and heals, and nothing is lost or done twice',
  async () => {
    const home = await machine(['unshare', '--map-root-user', '--net']);
    const away = await machine([...home.enter, 'unshare', '--net']);
    home.ip(`link add name wire type veth peer name wire netns ${away.pid}`);
    for (const [one, address] of [
      [home, HOME],
      [away, AWAY],
    ] as const) {
      one.ip(`address add ${address}/24 dev wire`);
      one.ip('link set wire up');
    }
    const team = { version: 1, name: 'Two machines', lead: 'pm', agents: [{ id: 'pm' }] };
    home.write('team.yaml', stringify({ ...team, model: { name: 'scripted', base_url: MODEL } }));
    const config = { ...provider(MODEL), collaboration: { registry_url: `http://${HOME}:7700` } };
    const folder = writeFolder(join(away.folder, 'far'), config, { 'skills/mark.py': MARK_SKILL });

    const invited = await home.start('invite', 'team.yaml', 'far', '--address', HOME).ended;
    const [, ...command] = invited.stdout.trim().split(' ');
    const far = away.start(...command, '--config', folder);
    const run = home.start('run', 'team.yaml', 'Have it marked.', '--json');
    await expect.poll(() => existsSync(join(folder, 'marks.txt'))).toBe(true);

    // The team listens on 0.0.0.0, and a machine that can reach it, but has no key, is not let in.
    const stranger = away.launch(away.enter[0], [...away.enter.slice(1), process.execPath, CLI, ...command], {
      MUSTER_HOME: join(away.folder, 'stranger'),
    });
    expect(await stranger.ended).toMatchObject({ code: 1, stderr: expect.stringContaining('has been used') });

    home.ip('link set wire down');
    writeFileSync(join(folder, 'go'), '');
    // By then both ends have given up their TCP connection, and with it what was on its way.
    await far.shows('stderr', /The link to the team "Two machines" at 198\.51\.100\.1:7700 is cut/);
    expect(run.child.exitCode).toBeNull();
    home.ip('link set wire up');

    const { code, stdout } = await run.ended;
    const { run_id, answer } = JSON.parse(stdout);
    expect([code, answer]).toEqual([0, 'Report: Done: marked']);
    expect(readFileSync(join(folder, 'marks.txt'), 'utf8')).toBe('mark\n');
    expect(home.model.output.stdout).toBe('listening\npm\npm\n');
    expect(away.model.output.stdout).toBe('listening\nfar\nfar\n');
    const lines = jsonLines((await home.muster('trace', run_id, '--format', 'events')).stdout);
    const events = lines.filter(({ seq }) => seq);
    expectEveryRequestEndedOnce(events);
    expect(events.filter(({ type }) => type === 'effect_started' || type === 'agent_died')).toHaveLength(1);

    // From now on its config is enough, and the team can listen between runs.
    far.child.kill();
    await far.ended;
    away.start('start', '--config', folder);
    await home.start('registry', '--team', 'team.yaml').shows('stderr', /Registered: far, with mark/);
  },
);
