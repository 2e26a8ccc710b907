import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ROOT } from '../../../e2e/kit/paths';
import { HAS_PYTHON, pidsWith } from '../../../e2e/kit/processes';
import { skillDriver } from '../../../e2e/kit/skill-driver';
import { needs } from '../../../e2e/kit/system';
import { serveOnLoopback } from '../../../e2e/kit/temporary';
import { portsIn, seatbelt } from './seatbelt';
import { probeSandbox } from './shell';

const SANDBOX = await probeSandbox();

function commandBench(files = {}) {
  const bench = skillDriver(files);
  onTestFinished(() => void vi.unstubAllEnvs());
  return { ...bench, sh: (command, options?) => bench.run('run_command', { command }, options) };
}

/** On a machine without a sandbox, each test checks instead that the user is warned. */
function sandboxTest(title, files, check) {
  test(title, async () => {
    const bench = commandBench(files);
    const shown = await bench.preview('run_command', { command: 'ls' });
    expect(shown.unprotected ?? false).toBe(!SANDBOX);
    if (SANDBOX) await check(bench);
  });
}

/** The sandbox replaces /tmp, which would hide things whether or not the guard under test works. */
function folderOutsideTmp() {
  const folder = mkdtempSync(join(ROOT, 'out/t-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test('a command gives its output in order, its exit code and the files that it changed', async () => {
  needs('sh');
  const { execute, sh } = commandBench({ 'work/same.txt': '', 'work/grows.txt': '' });
  expect(
    await execute('run_command', {
      command: 'echo a; echo b >&2; echo c | tee new.txt >> grows.txt; cat; exit 3',
    }),
  ).toMatchObject({
    result: { exit_code: 3, output: 'a\nb\n' },
    files: [{ path: 'grows.txt', size: 2 }, { path: 'new.txt' }],
  });
  const { output } = await sh(`node -e "console.log('first' + 'x'.repeat(5e6) + 'last')"`);
  expect(output).toMatch(/^firstx{1,9000}\n\[\d+ characters left out\]\nx{1,9000}last\n$/);
});

for (const kind of ['as this machine is', 'with a broken sandbox']) {
  test(`time-outs, aborts and the end of a command end its whole tree, ${kind}`, async () => {
    needs('sh');
    const { sh, setup, at, preview } = commandBench({
      'work/idle.cjs': `require('fs').writeFileSync(process.argv[2], ''); setInterval(() => {}, 1e6);`,
    });
    if (kind === 'with a broken sandbox' && process.platform === 'linux') {
      mkdirSync(at('bin'));
      writeFileSync(at('bin/bwrap'), '#!/bin/sh\nexit 1', { mode: 0o755 });
      vi.stubEnv('PATH', at('bin') + delimiter + process.env.PATH);
      expect(await preview('run_command', { command: 'ls' })).toMatchObject({
        unprotected: true,
        note: expect.stringContaining('no sandbox'),
        scope: 'the command `ls`, with no sandbox',
      });
    }
    const idle = at('work/idle.cjs');
    const stop = new AbortController();
    const detach = `require('child_process').spawn('node', ['${idle}', 'a'], { detached: true })`;
    const aborted = sh(`node -e "${detach}" & sleep 600`, { signal: stop.signal }).catch(
      (error) => error.problem.code,
    );
    await expect.poll(() => existsSync(at('work/a'))).toBe(true);
    stop.abort();
    expect(await aborted).toBe('cancelled');
    expect(await sh(`node ${idle} b & while [ ! -e b ]; do sleep 0.05; done`)).toMatchObject({
      exit_code: 0,
    });
    setup.settings = { run_command: { timeout_seconds: 0.5 } };
    expect(await sh(`trap '' TERM; node ${idle} c & wait`)).toMatchObject({
      exit_code: null,
      timed_out: true,
    });
    await expect.poll(() => pidsWith(idle)).toEqual([]);
  });
}

sandboxTest('a command writes only in the workspace, and toolchains work', {}, async ({ sh, at, read }) => {
  const outside = folderOutsideTmp();
  symlinkSync(outside, at('work/link'));
  await sh(
    `echo x > ${outside}/a; echo x > link/b; echo x > ../c; node -p 6*7 > node.txt; python3 -c 'print(6*7)' > python.txt`,
  );
  expect([readdirSync(outside), existsSync(at('c')), read('work/node.txt')]).toEqual([[], false, '42\n']);
  if (HAS_PYTHON) expect(read('work/python.txt')).toBe('42\n');
  if (SANDBOX === 'bubblewrap') expect((await sh('grep CapEff /proc/self/status')).output).toMatch(/\s0+\n/);
});

sandboxTest(
  "a command cannot read the data folder or the user's keys",
  { 'work/.muster/db': 'hush' },
  async ({ sh, setup, at }) => {
    const home = folderOutsideTmp();
    for (const folder of ['data/work', '.ssh', '.codex']) mkdirSync(join(home, folder), { recursive: true });
    for (const file of ['data/db', '.ssh/key', '.netrc', '.codex/auth.json'])
      writeFileSync(join(home, file), 'hush');
    vi.stubEnv('HOME', home);
    setup.data_folder = at('work/.muster');
    expect((await sh('cat .muster/db ~/.ssh/key ~/.netrc ~/.codex/auth.json')).output).not.toContain('hush');
    setup.data_folder = join(home, 'data');
    expect((await sh('cat ~/data/db')).output).not.toContain('hush');
    setup.workspace = join(home, 'data/work');
    const { output } = await sh('cat ../db; echo mine > a; cat a');
    expect([output.includes('hush'), output.includes('mine')]).toEqual([false, true]);
  },
);

sandboxTest(
  'team files and read-only paths stay as they are',
  { 'work/sub/A.Team.yaml': 'team', 'work/conf/settings.json': 'mine' },
  async ({ sh, setup, at, read }) => {
    setup.read_only = [at('work/conf/settings.json')];
    setup.folders = [at('work/skills')];
    await sh(`for f in sub/A.Team.yaml conf/settings.json; do echo x > $f; rm -f $f; mv $f moved; ln $f hard && echo x > hard; done
    mv sub sub2; mv conf conf2; mkdir -p skills; echo x > skills/new.ts; echo fine > sub/other.txt`);
    expect(
      ['sub/A.Team.yaml', 'conf/settings.json', 'sub/other.txt'].map((path) => read(`work/${path}`)),
    ).toEqual(['team', 'mine', 'fine\n']);
    expect(existsSync(at('work/skills/new.ts'))).toBe(false);
  },
);

test('a command cannot leave a new team file or read-only path behind', async () => {
  const { sh, setup, at } = commandBench();
  setup.read_only = [at('work/config.yml')];
  const { output } = await sh('echo x > new.team.json; echo x > config.yml');
  expect([existsSync(at('work/new.team.json')), existsSync(at('work/config.yml'))]).toEqual([false, false]);
  expect(output).toMatch(/config\.yml.*new\.team\.json|new\.team\.json.*config\.yml/s);
});

sandboxTest(
  'a command has the network only by setting, and never a socket of the host',
  {},
  async ({ sh, setup, preview }) => {
    const url = await serveOnLoopback((_, response) => response.end('reached'));
    const socket = join(folderOutsideTmp(), 's');
    const server = createServer((client) => client.end('reached')).listen(socket);
    onTestFinished(() => void server.close());
    const get = `node -e "fetch('${url}').then((r) => r.text()).then(console.log, () => console.log('refused'))"`;
    const connect = `node -e "net.connect('${socket}').on('error', () => console.log('refused')).pipe(process.stdout)"`;
    expect((await sh(`${get}; ${connect}`)).output).toBe('refused\nrefused\n');
    if (SANDBOX === 'bubblewrap') expect((await sh('find /run/ /var/run/ -type s')).output).toBe('');
    setup.settings = { run_command: { network: true } };
    expect((await sh(`${get}; ${connect}`)).output).toBe('reached\nrefused\n');
    expect(await preview('run_command', { command: 'ls' })).toMatchObject({
      format: 'command',
      body: 'ls',
      scope: 'the command `ls`, with the network',
    });
  },
);

test("Seatbelt's profile takes paths as parameters, and lets the later rule narrow the earlier", () => {
  needs('Unix paths');
  const root = '/data/w") (allow default';
  const policy = { root, readOnly: [`${root}/skills`], hidden: ['/data'], network: false, env: {} };
  const { args } = seatbelt(policy, '/scratch');
  const profile = args.at(-1);
  expect(args.filter((arg) => /^P\d=/.test(arg)).slice(0, 4)).toEqual([
    'P0=/data',
    `P1=${root}`,
    'P2=/scratch',
    `P3=${root}/skills`,
  ]);
  expect(profile).toMatch(/deny default.*\(deny [^\n]*P0.*\(allow [^\n]*P1.*\(deny file-write\* [^\n]*P3/s);
  expect(profile).not.toMatch(/allow default|network/);
  expect(seatbelt({ ...policy, network: true }, '/scratch').args.at(-1)).toContain('network-outbound');

  const netstat = `Proto Recv-Q Send-Q  Local Address   Foreign Address  (state)
tcp4       0      0  127.0.0.1.11434  *.*              LISTEN
tcp46      0      0  *.5432           *.*              LISTEN
tcp4       0      0  10.0.0.2.50000   10.0.0.9.443     ESTABLISHED`;
  expect(portsIn(netstat)).toEqual([11434, 5432]);
  expect(seatbelt(policy, '/scratch', [5432]).args.at(-1)).toMatch(
    /allow network-outbound \(remote ip "localhost:\*"\).*deny network-outbound \(remote ip "localhost:5432"\)/s,
  );
});
