// `muster` as npm installs it, from a packed file and from a git URL, in an empty folder away from the checkout.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readdir, rm, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { cliDriver } from '../kit/cli-driver';
import { connect as connectMcp } from '../kit/clients/mcp';
import { connect, serve } from '../kit/clients/web';
import { ROOT } from '../kit/paths';
import { startModel } from '../kit/scripted-model';
import { script, writeTeam } from './team';

/** An outer `npm run` leaves the checkout's place in these, which a user's shell would not have. */
const OF_OUTER_NPM = /^(INIT_CWD|NODE_ENV|npm_(package|lifecycle|command|config_(local_)?prefix).*)$/;
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OF_OUTER_NPM.test(name)));
env.PATH = env
  .PATH!.split(':')
  .filter((folder) => !folder.endsWith('/node_modules/.bin'))
  .join(':');
const QUICK = ['--no-audit', '--no-fund', '--prefer-offline'];

async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { cwd, env })).stdout;
}

let repository: string;

// A repository of the files as they are now, with nothing built. Other tests may be using the checkout's build.
beforeAll(async () => {
  repository = await mkdtemp(join(tmpdir(), 'muster-source-'));
  const listed = await run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const name of listed.split('\0').filter((one) => one && existsSync(join(ROOT, one))))
    await cp(join(ROOT, name), join(repository, name));
  await run(repository, 'git', 'init');
  await run(repository, 'git', 'add', '.');
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
  await run(repository, 'git', ...identity, 'commit', '--no-gpg-sign', '--no-verify', '-m', 'Test');
});
afterAll(() => rm(repository, { recursive: true, force: true }));

/** `modules` is the node_modules folder that has Muster's dependencies. */
async function expectToWork(cli: ReturnType<typeof cliDriver>, program: string, modules: string) {
  const model = await startModel(script);
  onTestFinished(() => model.close());
  const start = (...args: string[]) => cli.launch(program, args, { OLLAMA_HOST: model.url });
  const team = writeTeam(join(cli.folder, 'team'), 'Shipped');

  const ran = await start('run', team, 'one two three').ended;
  expect(ran, ran.stderr).toMatchObject({ code: 0, stdout: '3 words, by Python; ONE TWO THREE\n' });

  const server = await serve({ ...cli, start });
  const get = (path: string) => fetch(new URL(path, server.url), { headers: { cookie: server.cookie } });
  const [, pageScript] = /<script[^>]* src="(.+?)"/.exec(await (await get('/')).text())!;
  expect((await get(pageScript)).headers.get('content-type')).toContain('javascript');
  expect((await (await connect(server)).call('models.runtime', {})).threads).toBeGreaterThan(0);

  const { use } = await connectMcp(
    new StdioClientTransport({
      command: program,
      args: ['mcp', 'serve', '--team', team],
      cwd: cli.folder,
      env: { MUSTER_HOME: cli.home, OLLAMA_HOST: model.url },
    }),
  );
  expect(await use('team_run', { prompt: 'four five' })).toMatchObject({
    answer: '2 words, by Python; FOUR FIVE',
  });

  expect((await readdir(join(modules, '@node-llama-cpp'))).join()).not.toContain('cuda');
  for (const tool of ['electron', 'typescript', 'vite']) expect(await readdir(modules)).not.toContain(tool);
}

test('the file from `npm pack` installs a working command', async () => {
  const cli = cliDriver();
  await expect(run(repository, 'npm', 'pack', '--dry-run')).rejects.toThrow('run `npm pack URL`');
  await symlink(join(ROOT, 'node_modules'), join(repository, 'node_modules'));
  const packed = await run(repository, 'npm', 'pack', '--silent', '--pack-destination', cli.folder);
  const file = `./${packed.trim().split('\n').at(-1)}`;
  const prefix = join(cli.folder, 'global');
  await run(cli.folder, 'npm', 'install', '--global', '--prefix', prefix, ...QUICK, file);
  const installed = join(prefix, 'lib', 'node_modules', 'muster');
  expect((await readdir(installed)).toSorted().join(' ')).toBe(
    'LICENSE README.md examples node_modules out package.json schema',
  );
  await expectToWork(cli, join(prefix, 'bin', 'muster'), join(installed, 'node_modules'));
});

test('a git URL installs a working command', async () => {
  const cli = cliDriver();
  const project = join(cli.folder, 'project');
  await mkdir(project);
  await run(project, 'npm', 'install', ...QUICK, `git+${pathToFileURL(repository)}`);
  const modules = join(project, 'node_modules');
  await expectToWork(cli, join(modules, '.bin', 'muster'), modules);
});
