import { spawn } from 'node:child_process';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { BUILD, ROOT } from '../../e2e/kit/paths';
import { HAS_PYTHON, isRunning, pidsWith } from '../../e2e/kit/processes';
import { moduleWith, skillDriver } from '../../e2e/kit/skill-driver';
import { needs } from '../../e2e/kit/system';
import { ProblemError, problem } from '../domain/problem';
import { MAX } from '../protocol/limits';
import { minimalEnvironment } from './environment';

const MOODY = moduleWith(
  'moody',
  `if (args.mood === 'throw') throw new Error('no luck');
  if (args.mood === 'exit') process.exit(3);
  if (args.mood === 'spin') { context.log('pid ' + process.pid); for (;;); }
  if (args.mood === 'callback') await new Promise(() => setTimeout(() => { throw new Error('from a timer'); }));
  if (args.mood === 'huge') return 'x'.repeat(${MAX.resultChars + 1});
  if (args.mood === 'circle') return globalThis;
  return context.model('wait');`,
);
const pidIn = (log) => Number(/pid (\d+)/.exec(log.join())?.[1]);

test('a skill that throws, exits, spins or returns nonsense harms only its own call', async () => {
  const { run, log } = skillDriver({ 'skills/moody.ts': MOODY });
  let release;
  const gate = new Promise((resolve) => (release = resolve));
  const calm = run('moody', {}, { team: { model: () => gate } });
  const stop = new AbortController();
  const outcomes = ['throw', 'exit', 'callback', 'huge', 'circle', 'spin'].map((mood) =>
    run('moody', { mood }, mood === 'spin' ? { signal: stop.signal } : {}).catch((error) => error.problem),
  );
  await expect.poll(() => pidIn(log)).toBeGreaterThan(0);
  stop.abort(new ProblemError(problem('timeout', 'Out of time.')));
  expect(await Promise.all(outcomes)).toMatchObject([
    { code: 'skill_failed', message: 'no luck' },
    { code: 'skill_failed', message: expect.stringContaining('exited with code 3') },
    { code: 'skill_failed', message: 'from a timer' },
    { code: 'too_large' },
    { code: 'skill_failed', message: expect.stringContaining('not JSON') },
    { code: 'timeout', message: 'Out of time.' },
  ]);
  expect(isRunning(pidIn(log))).toBe(false);
  release('unharmed');
  expect(await calm).toBe('unharmed');
});

test('what an earlier call left behind can neither fail nor act for the next', async () => {
  const { run, log } = skillDriver({
    'skills/late.ts': moduleWith(
      'late',
      `if (args.first) { new Promise((go) => (globalThis.go = go)).then(() => context.model('stale')); return 1; }
      globalThis.go(); await new Promise((go) => setTimeout(go, 50)); return 2;`,
    ),
  });
  const team = { model: vi.fn() };
  await run('late', { first: true }, { team });
  expect(await run('late', {}, { team })).toBe(2);
  expect(team.model).not.toHaveBeenCalled();
  expect(log.join()).toContain('only during a call');
});

test('a process in which a call left a timer serves no other call', async () => {
  const { run } = skillDriver({
    'skills/timed.ts': moduleWith(
      'timed',
      'if (args.timer) setTimeout(process.exit, 1e6); return process.pid;',
    ),
  });
  const first = await run('timed');
  expect(await run('timed', { timer: true })).toBe(first);
  expect(await run('timed')).not.toBe(first);
});

test('a file that does not load is a named fault, and the others still run', async () => {
  const { list, run } = skillDriver({
    'skills/syntax.ts': 'export default {',
    'skills/quits.js': 'process.exit(9)',
    'skills/empty.ts': 'const skill = 1;',
    'skills/misnamed.ts': moduleWith('two words', ''),
    'skills/idle.ts': `export default { name: 'idle', description: '', parameters: {} };`,
    'skills/fine.ts': moduleWith('other_name', 'return 1'),
  });
  const messages = Object.fromEntries(
    (await list()).faults.map(({ name, problem }) => [name, problem.message]),
  );
  expect(messages).toEqual({
    syntax: expect.stringMatching(/syntax\.ts could not be loaded.*Unexpected/s),
    quits: expect.stringContaining('exited with code 9'),
    empty: expect.stringContaining('exports nothing'),
    misnamed: expect.stringContaining('name: Use 1 to 64'),
    idle: expect.stringContaining('no execute function'),
  });
  expect(await run('other_name')).toBe(1);
  await expect(run('syntax')).rejects.toMatchObject({ problem: { code: 'skill_load_failed' } });
});

test('a hang at load has a time limit', async () => {
  const { list } = skillDriver({ 'skills/stuck.js': 'for (;;);' }, 0.5);
  expect((await list(['stuck'])).faults[0].problem.message).toContain('still loading after 0.5 seconds');
});

test('a cancelled skill is told, and closing ends open calls', async () => {
  const { run, log, runner } = skillDriver({
    'skills/waits.ts': moduleWith('waits', `context.log('pid ' + process.pid); await new Promise(() => {});`),
    'skills/polite.ts': moduleWith(
      'polite',
      `context.signal.onabort = () => context.log('told'); await context.model('');`,
    ),
  });
  const stop = new AbortController();
  const team = { model: () => new Promise<string>(() => stop.abort()) };
  await expect(run('polite', {}, { team, signal: stop.signal })).rejects.toMatchObject({
    problem: { code: 'cancelled' },
  });
  expect(log).toContain('info [polite.ts] told');
  const open = run('waits').catch((error) => error.problem.code);
  await expect.poll(() => pidIn(log)).toBeGreaterThan(0);
  await runner.close();
  expect([await open, isRunning(pidIn(log))]).toEqual(['cancelled', false]);
});

test('what a skill prints goes to the log, within bounds', async () => {
  const { run, log } = skillDriver({
    'skills/loud.ts': moduleWith(
      'loud',
      `console.log('out'); console.error('err'); process.send('ready'); return 1;`,
    ),
    'skills/flood.ts': moduleWith('flood', `console.log('y'.repeat(1e6) + '\\nx'.repeat(50_000)); return 1;`),
  });
  expect(await run('loud')).toBe(1);
  await expect.poll(() => log.toSorted()).toEqual(['info [loud.ts] out', 'warn [loud.ts] err']);
  await run('flood');
  await expect.poll(() => log.join()).toContain('The rest are left out');
  expect(Math.max(...log.map((line) => line.length))).toBeLessThan(5000);
});

test("skills do not get this process's secrets", async () => {
  vi.stubEnv('MUSTER_BUS_KEY', 'hush');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { run } = skillDriver({ 'skills/env.ts': moduleWith('env', 'return process.env') });
  expect(
    JSON.stringify([await run('env'), await run('run_command', { command: 'node -p process.env' })]),
  ).not.toContain('hush');
  expect(
    minimalEnvironment({
      Path: 'a',
      https_proxy: 'http://me:pw@p',
      HTTP_PROXY: 'http://p',
      NODE_OPTIONS: 'x',
    }),
  ).toEqual({ Path: 'a', HTTP_PROXY: 'http://p' });
});

test('nothing outlives a parent that is killed while its skills spin', async () => {
  needs('Unix paths');
  const { setup, at, write, read } = skillDriver();
  // Every process below has this path in its command line.
  const mark = at('work');
  const spin = `require('fs').writeFileSync(process.argv[2], ''); for (;;);`;
  write('work/spin.cjs', spin);
  write(
    'skills/spin.ts',
    `import { spawn } from 'node:child_process'; import { writeFileSync } from 'node:fs';
    ${moduleWith(
      'spin',
      `spawn(process.execPath, ['${mark}/spin.cjs', 'detached'], { detached: true });
      writeFileSync('host', String(process.pid)); for (;;);`,
    )}`,
  );
  write(
    'skills/grind.py',
    `import os, pathlib\nfrom hermes_agent.skills import Skill\nclass Grind(Skill):\n  name = "grind"
  async def execute(self):\n    pathlib.Path("python").write_text(str(os.getpid()))\n    return 9 ** 9 ** 9 ** 9`,
  );
  setup.mcp_servers = { stuck: { command: process.execPath, args: [`${mark}/spin.cjs`, `${mark}/server`] } };
  write(
    'parent.mjs',
    `import { createSkillRunner } from ${JSON.stringify(await bundledRunner())};
    const runner = createSkillRunner({ buildFolder: ${JSON.stringify(BUILD)}, log() {} });
    const setup = ${JSON.stringify(setup)};
    const call = (name, args) => runner.execute({ name, arguments: args, agentId: 'a', setup, signal: new AbortController().signal }, {}).catch(() => {});
    call('spin', {}); call('grind', {}); runner.list(setup, ['stuck']);
    call('run_command', { command: 'node ${mark}/spin.cjs command' });`,
  );
  const parent = spawn(process.execPath, [at('parent.mjs')], { stdio: 'inherit' });
  onTestFinished(() => void parent.kill('SIGKILL'));
  const hosts = HAS_PYTHON ? ['host', 'python'] : ['host'];
  await expect
    .poll(() => [...hosts, 'detached', 'server', 'command'].filter((name) => !existsSync(join(mark, name))))
    .toEqual([]);
  await expect.poll(() => hosts.every((name) => read(`work/${name}`))).toBe(true);
  const pids = [...hosts.map((name) => Number(read(`work/${name}`))), ...pidsWith(mark)];
  expect(pids.filter(isRunning).length).toBeGreaterThanOrEqual(hosts.length + 3);
  parent.kill('SIGKILL');
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);

  async function bundledRunner() {
    const { build } = await import('vite');
    const input = join(ROOT, 'src-main/skills/create-runner.ts');
    const output = { entryFileNames: 'runner.mjs', chunkFileNames: '[name]-[hash].mjs' };
    // SQLite loads native code from its own folder.
    symlinkSync(join(ROOT, 'node_modules'), at('node_modules'), 'junction');
    await build({
      configFile: false,
      root: ROOT,
      logLevel: 'error',
      ssr: { noExternal: true, external: ['@photostructure/sqlite'] },
      build: { ssr: true, outDir: at('bundle'), rolldownOptions: { input, output } },
    });
    return at('bundle/runner.mjs');
  }
});
