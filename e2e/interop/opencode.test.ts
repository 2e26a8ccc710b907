// The real opencode on a scripted model. It tries to install a plugin, so all runs in a network namespace with only loopback.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { OPENCODE as KNOWN, programOf } from '../../src-main/domain/team/coding-agents';
import { cliDriver, jsonLines } from '../kit/cli-driver';
import { CLI, ROOT } from '../kit/paths';
import { teamFrom } from '../kit/team-builder';
import { OPENCODE } from './opencode';

const JITI = join(ROOT, 'node_modules', 'jiti', 'lib', 'jiti-cli.mjs');
const DISABLED =
  'AUTOUPDATE MODELS_FETCH DEFAULT_PLUGINS LSP_DOWNLOAD CLAUDE_CODE EXTERNAL_SKILLS PROJECT_CONFIG';
const CONFIG = {
  model: 'scripted/model',
  small_model: 'scripted/model',
  provider: {
    scripted: {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: 'http://127.0.0.1:8080/v1' },
      models: { model: {} },
    },
  },
};

/** Runs a team whose one agent is opencode, with these of the user's settings. */
async function runOpencode(prompt: string, agent: object, settings = {}, script?: string) {
  const cli = cliDriver();
  const holder = cli.launch('unshare', ['--map-root-user', '--net', 'sh', '-c', 'echo ready; exec cat']);
  await holder.shows('stdout', /ready/);
  const enter = ['--target', String(holder.child.pid), '--user', '--net', '--preserve-credentials'];
  const node = (...args: string[]) => cli.launch('nsenter', [...enter, process.execPath, ...args]);
  execFileSync('nsenter', [...enter, 'ip', 'link', 'set', 'lo', 'up'], {
    env: { PATH: `${process.env.PATH}:/usr/sbin:/sbin` },
  });
  await node(JITI, join(import.meta.dirname, 'opencode-model.ts')).shows('stdout', /listening/);

  const home = join(cli.folder, 'user');
  for (const folder of ['user', 'work']) mkdirSync(join(cli.folder, folder));
  mkdirSync(join(home, 'CONFIG', 'opencode'), { recursive: true });
  writeFileSync(join(home, 'CONFIG', 'opencode', 'opencode.json'), JSON.stringify(settings));
  const acp = programOf(KNOWN, OPENCODE);
  if (script) {
    writeFileSync(join(home, script), `#!/bin/sh\nexec '${OPENCODE}' acp\n`, { mode: 0o755 });
    Object.assign(acp, { command: join(home, script), args: [] });
  }
  acp.env = {
    ...Object.fromEntries(DISABLED.split(' ').map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
    ...Object.fromEntries(
      ['CONFIG', 'DATA', 'CACHE', 'STATE'].map((name) => [`XDG_${name}_HOME`, join(home, name)]),
    ),
    HOME: home,
    OPENCODE_PURE: '1',
    npm_config_offline: 'true',
    OPENCODE_CONFIG_CONTENT: JSON.stringify(CONFIG),
  };
  cli.write('team.yaml', stringify(teamFrom({ agents: [{ id: 'coder', acp, ...agent }] })));

  const { stdout, stderr } = await node(
    CLI,
    'run',
    'team.yaml',
    prompt,
    '--allow',
    'coder,run_command',
    '--json',
  ).ended;
  return { cli, work: join(cli.folder, 'work'), stdout, stderr };
}

async function authorizedIn(cli: ReturnType<typeof cliDriver>, run_id: string) {
  const events = jsonLines((await cli.muster('trace', run_id, '--format', 'events')).stdout);
  const names = new Map(
    events.flatMap(({ type, step_id, input }) => (type === 'step_started' ? [[step_id, input.name]] : [])),
  );
  const authorized = events.flatMap(({ type, step_id }) =>
    type === 'effect_started' ? names.get(step_id) : [],
  );
  return { authorized, names };
}

test.runIf(process.platform === 'linux')(
  'opencode asks, writes, mends what verify sends back, and is undone',
  async () => {
    const { cli, work, stdout, stderr } = await runOpencode('Greet in hello.txt.', {
      verify: 'grep -x hello hello.txt',
    });
    const file = join(work, 'hello.txt');
    const { run_id, ...result } = JSON.parse(stdout);
    expect(result, stderr).toMatchObject({ status: 'completed', answer: 'Mended.', warnings: [] });
    expect(readFileSync(file, 'utf8')).toBe('hello\n');

    const { authorized, names } = await authorizedIn(cli, run_id);
    expect(authorized).toEqual(['prompt', 'edit', 'run_command', 'prompt', 'execute', 'run_command']);
    expect([...names.values()]).toContain('says');

    await cli.muster('undo', run_id);
    expect(existsSync(file)).toBe(false);
  },
  180_000,
);

test.runIf(process.platform === 'linux').each([
  ['by patterns', { edit: { '*.lock': 'deny' }, bash: { 'touch *': 'allow', 'touch no*': 'deny' } }],
  ['but for exceptions', { '*': 'deny', edit: { '*.txt': 'allow' }, bash: { 'touch yes': 'allow' } }],
])(
  'what the user’s own rules deny %s stays denied, and the rest is asked about',
  async (_, permission) => {
    const { cli, work, stdout, stderr } = await runOpencode('Try each.', {}, { permission });
    const { run_id, answer } = JSON.parse(stdout);
    expect(answer, stderr).toBe('Tried.');
    expect(readdirSync(work).toSorted()).toEqual(['yes', 'yes.txt']);
    expect((await authorizedIn(cli, run_id)).authorized).toEqual(['prompt', 'edit', 'execute']);
  },
  180_000,
);

test.runIf(process.platform === 'linux')(
  'where its rules cannot be read, it is not started',
  async () => {
    const { work, stdout } = await runOpencode('Try each.', {}, { agent: { build: { disable: true } } });
    expect(JSON.parse(stdout).error.message).toMatch(/did not tell what its settings deny.*build/s);
    expect(readdirSync(work)).toEqual([]);
  },
  180_000,
);

test.runIf(process.platform === 'linux')(
  'behind a script that hides its rules, it is given no task',
  async () => {
    const { work, stdout } = await runOpencode('Try each.', {}, { permission: { edit: 'deny' } }, 'helper');
    expect(JSON.parse(stdout).error.message).toMatch(/starts opencode.*what your settings deny/);
    expect(readdirSync(work)).toEqual([]);
  },
  180_000,
);
