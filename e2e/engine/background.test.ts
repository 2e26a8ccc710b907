// Commands that print while they run, and those in the background.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startTeam } from '../kit/engine-driver';
import { pidsWith } from '../kit/processes';
import { ask, call, hang } from '../kit/scripted-model';
import { needs } from '../kit/system';

const run = (command: string) => call('run_command', { command });
const start = (command: string) => call('run_command', { command, background: true });
/** A command that runs until it is ended, and that `ps` can find. */
const idle = (name: string) => `sh -c 'echo up; sleep 600' ${name}-${process.pid}`;
const isIdling = (name: string) => pidsWith(`${name}-${process.pid}`).length > 0;

const SERVER = `require('http').createServer((_, reply) => {
  require('fs').writeFileSync('hit.txt', 'hit');
  console.log('served');
  reply.end('pong');
}).listen(8123, '127.0.0.1');`;
const CLIENT = `const get = () => fetch('http://127.0.0.1:8123').then((reply) => reply.text()).then(console.log, () => setTimeout(get, 50));
get();`;

test.runIf(process.platform === 'linux')(
  'a teammate reaches, reads and stops a server in the sandbox, whose changes can be undone',
  async () => {
    const skills = ['run_command', 'write_file'];
    const tester = [
      run('node client.cjs'),
      call('read_command', { id: 1 }),
      call('write_file', { path: '.vscode/tasks.json', content: '{}' }),
      call('stop_command', { id: 1 }),
      call('read_command', { id: 7 }),
    ];
    const team = await startTeam(
      {
        agents: ['lead', { id: 'coder', skills }, { id: 'tester', skills }],
        edges: ['lead>coder', 'lead>tester'],
      },
      ({ agent, results }) => {
        const lead = [[ask('coder', 'Serve')], [ask('tester', 'Test')]];
        const calls = { lead, coder: [[start('node server.cjs')]] }[agent] ?? tester.map((one) => [one]);
        return calls[results.length] ?? 'Done';
      },
      { files: { 'work/server.cjs': SERVER, 'work/client.cjs': CLIENT } },
    );
    const run_id = await team.start('Go', { mode: 'free' });
    const [approval] = await team.approvals(1);
    await team.api.call('approval.respond', { approval_id: approval!.approval_id, decision: 'allow-once' });
    await team.finish(run_id);

    expect(team.callsOf('coder').map(({ tools }) => tools.includes('read_command'))).toEqual([false, true]);
    const expected = [/pong/, /"running".*served/, /tasks/, /"stopped"/, /Running now: none/];
    expect(team.callsOf('tester').at(-1)!.results).toEqual(expected.map((one) => expect.stringMatching(one)));
    const { done } = await team.api.call('changes.restore', { run_id, action: 'undo' });
    expect(done.map(({ path }) => path)).toEqual(['.vscode/tasks.json', 'hit.txt']);
    expect(existsSync(join(team.workspace, 'hit.txt'))).toBe(false);
  },
);

test('output streams without secrets, and the user, a crash and a stop each end what runs', async () => {
  needs('sh');
  vi.stubEnv('SHOP_KEY', 'sesame-1234567');
  onTestFinished(() => void vi.unstubAllEnvs());
  const wait = (file: string) => `until [ -e ${file} ]; do sleep 0.05; done`;
  const calls = [
    run(`printf 'key sesame-'; ${wait('go')}; echo 1234567; ${wait('on')}`),
    start(`echo made > made.txt; ${idle('first')}`),
    start(idle('second')),
    call('read_command', { id: 2, wait_seconds: 100 }),
    start(idle('third')),
  ];
  const team = await startTeam(
    { agents: [{ id: 'coder', skills: ['run_command'], instructions: 'The key is ${secret:SHOP_KEY}' }] },
    (turn) => (calls[turn.results.length] ? [calls[turn.results.length]!] : hang(turn)),
  );
  const run_id = await team.start('Go', { mode: 'free' });
  const printed = async () => {
    const { root } = await team.state(run_id);
    const step_id = [...(root?.steps.values() ?? [])].findLast(({ effect }) => effect)?.id ?? '';
    return (await team.api.call('run.output', { run_id, task_id: root?.id ?? '', step_id })).text;
  };
  const endOf = async (id: number) => (await team.state(run_id)).background.get(id)?.end?.how;
  await expect.poll(printed).toBe('key ');
  writeFileSync(join(team.workspace, 'go'), '');
  await expect.poll(printed).toBe('key [secret]\n');
  writeFileSync(join(team.workspace, 'on'), '');

  await expect.poll(() => team.callsOf('coder').length).toBe(4);
  const other = await team.openHost();
  await other.api.call('run.stop_command', { run_id, id: 1 });
  await expect.poll(() => endOf(1)).toBe('stopped');
  expect(['first', 'second'].map(isIdling)).toEqual([false, true]);
  expect(readFileSync(join(team.workspace, 'made.txt'), 'utf8')).toBe('made\n');
  const { files } = await team.api.call('changes.list', { run_id });
  expect(files.map(({ path }) => path)).toContain('made.txt');

  process.kill(await team.pidOf('coder'), 'SIGKILL');
  await expect.poll(async () => (await team.state(run_id)).background.size).toBe(3);
  await expect.poll(printed).toBe('up\n');
  expect(team.callsOf('coder').at(-1)!.results[3]).toContain('"lost"');
  await team.api.call('run.stop', { run_id });
  const { state } = await team.finish(run_id);
  expect(state.background.get(3)!.end).toMatchObject({ how: 'stopped', text: 'up\n' });
  await expect.poll(() => ['second', 'third'].map(isIdling)).toEqual([false, false]);
});
