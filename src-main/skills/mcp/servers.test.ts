import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ROOT } from '../../../e2e/kit/paths';
import { isRunning } from '../../../e2e/kit/processes';
import { skillDriver } from '../../../e2e/kit/skill-driver';
import { serveOnLoopback } from '../../../e2e/kit/temporary';

const script = (name) => join(ROOT, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
const stdio = (name, ...args) => ({ command: process.execPath, args: [script(name), ...args] });

// The server would listen on every interface, and does not tell which port it got.
const ON_LOOPBACK = `import { Server } from 'node:net'; const { listen } = Server.prototype;
  Server.prototype.listen = function (port) { return listen.call(this, Number(port), '127.0.0.1', () => process.send(this.address().port)); };`;

async function httpServer(port = 0) {
  const args = [
    '--import',
    `data:text/javascript,${encodeURIComponent(ON_LOOPBACK)}`,
    script('everything'),
    'streamableHttp',
  ];
  const child = spawn(process.execPath, args, {
    env: { PORT: String(port) },
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [chosen] = await once(child, 'message');
  return { child, port: chosen, url: `http://127.0.0.1:${chosen}/mcp` };
}

test("a stdio server's tools are skills, and it gets only the environment that it was given", async () => {
  vi.stubEnv('MY_TOKEN', 'hush');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { setup, list, run, log } = skillDriver();
  const unused = { command: process.execPath, args: ['-e', 'console.error("started")'] };
  setup.mcp_servers = { unused, all: { ...stdio('everything'), env: { GIVEN: 'yes' } } };
  const { skills, faults } = await list(['all']);
  expect(faults).toEqual([]);
  expect(skills).toContainEqual(expect.objectContaining({ name: 'get-sum', source: 'mcp', server: 'all' }));
  expect(await run('get-sum', { a: 2, b: 3 })).toContain('5');
  expect(await run('get-tiny-image')).toContain('[A picture. The model has no vision.');
  const env = JSON.parse(await run('get-env'));
  expect([env.GIVEN, env.MY_TOKEN]).toEqual(['yes', undefined]);
  await expect(run('get-sum', { a: 'two' })).rejects.toMatchObject({ problem: { code: 'skill_failed' } });
  expect(log.join()).toContain('[all] Starting');
  expect(log.join()).not.toContain('[unused]');
});

test('effects follow annotations, and a clash of names is settled by the server name', async () => {
  const { setup, at, list, run, preview, read } = skillDriver();
  setup.mcp_servers = { files: stdio('filesystem', at('work')) };
  const effects = Object.fromEntries(
    (await list(['files'])).skills.map(({ name, effect }) => [name, effect]),
  );
  expect(effects).toMatchObject({
    read_text_file: 'read',
    'files.write_file': 'idempotent',
    'files.move_file': 'write',
  });
  expect(await preview('read_text_file')).toBeUndefined();
  expect(await preview('files.move_file')).toMatchObject({
    scope: 'every call of files.move_file on files, with any arguments',
  });
  await run('files.write_file', { path: at('work/a.txt'), content: 'hi' });
  expect([read('work/a.txt'), await run('files.read_text_file', { path: at('work/a.txt') })]).toEqual([
    'hi',
    'hi',
  ]);
  await expect(run('read_text_file', { path: at('work/absent') })).rejects.toThrow('ENOENT');

  setup.mcp_servers.more = stdio('filesystem', at('skills'));
  expect((await list(['more'])).skills.filter(({ name }) => !name.startsWith('more.'))).toEqual([]);
});

test('a dead stdio server fails its open call, starts again at the next, and ends with the runner', async () => {
  const { setup, log, run, runner } = skillDriver();
  const tellPid = 'data:text/javascript,console.error("pid", process.pid)';
  setup.mcp_servers = {
    all: { command: process.execPath, args: ['--import', tellPid, script('everything')] },
  };
  const lastPid = () =>
    Number(
      log
        .findLast((line) => line.includes('pid'))
        ?.split(' ')
        .at(-1),
    );
  await run('echo', { message: 'one' });
  const long = run('trigger-long-running-operation', { duration: 600, steps: 1 }).catch(
    (error) => error.message,
  );
  await run('echo', { message: 'two' });
  process.kill(lastPid(), 'SIGKILL');
  expect(await long).toContain('SIGKILL');
  expect(await run('echo', { message: 'three' })).toContain('three');
  const again = lastPid();
  await runner.close();
  expect([again > 0, isRunning(again)]).toEqual([true, false]);
});

test('a call may take longer than the default of the SDK, and can be cancelled', async () => {
  const { setup, run, list } = skillDriver();
  setup.mcp_servers = { all: stdio('everything') };
  setup.call_seconds = 1000;
  await list(['all']);
  const stop = new AbortController();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const long = run(
    'trigger-long-running-operation',
    { duration: 600, steps: 1 },
    { signal: stop.signal },
  ).catch((error) => error.problem.code);
  await run('echo', { message: 'the long call is under way' });
  await vi.advanceTimersByTimeAsync(500_000);
  vi.useRealTimers();
  stop.abort();
  expect(await long).toBe('cancelled');
});

test('an HTTP server works, and again after it was restarted', async () => {
  const { setup, run } = skillDriver();
  const first = await httpServer();
  setup.mcp_servers = { web: { url: first.url } };
  expect(await run('echo', { message: 'one' })).toContain('one');
  const long = run('trigger-long-running-operation', { duration: 600, steps: 1 }).catch(
    (error) => error.message,
  );
  await run('echo', { message: 'two' });
  first.child.kill('SIGKILL');
  expect(await long).toContain('MCP server web');
  const second = await httpServer(first.port);
  expect(await run('echo', { message: 'three' })).toContain('three');
  second.child.kill('SIGKILL');
  await once(second.child, 'exit');
  await httpServer(first.port);
  expect(await run('echo', { message: 'four' })).toContain('four');
});

test('a server that cannot be had is a fault that says why', async () => {
  const { setup, at, list } = skillDriver();
  const keys = [];
  const url = await serveOnLoopback((request, response) => {
    keys.push(request.headers['x-key']);
    response.writeHead(500).end('out of order');
  });
  setup.mcp_servers = {
    absent: { command: at('no-such-program') },
    crashes: { command: process.execPath, args: ['-e', 'console.error("needs a token"); process.exit(2)'] },
    web: { url, headers: { 'x-key': 'k' } },
  };
  const { skills, faults } = await list(['absent', 'crashes', 'web', 'list_files']);
  expect(skills.map(({ name }) => name)).toEqual(['list_files']);
  expect(Object.fromEntries(faults.map(({ name, problem }) => [name, problem.message]))).toEqual({
    absent: expect.stringContaining('was not found'),
    crashes: expect.stringMatching(/code 2.*needs a token/s),
    web: expect.stringContaining('out of order'),
  });
  expect(keys).toContain('k');
});

test("a call that never returns ends at the team's limit", async () => {
  const { setup, run } = skillDriver();
  Object.assign(setup, { mcp_servers: { all: stdio('everything') }, call_seconds: 0.2 });
  await expect(run('trigger-long-running-operation', { duration: 600, steps: 1 })).rejects.toMatchObject({
    problem: { code: 'timeout', message: expect.stringContaining('max_skill_seconds') },
  });
});
