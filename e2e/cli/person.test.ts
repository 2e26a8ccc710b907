import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliWithTeam, onTerminal } from '../kit/cli-driver';
import { type Script, call } from '../kit/scripted-model';

const WRITER = { lead: 'a', agents: [{ id: 'a', skills: ['write_file'], abilities: ['ask_user'] }] };
const write = (path: string) => call('write_file', { path, content: `Text of ${path}\n` });
const question = call('ask_user', { question: 'Which colour?' });
const doing =
  (...calls: ReturnType<typeof call>[]): Script =>
  ({ results }) =>
    results.length > 0 ? results.join('\n') : calls;

test('without a terminal, approvals pause the run until each is answered and the run is resumed', async () => {
  const { muster, json, workspace } = await cliWithTeam(doing(write('yes.txt'), write('no.txt')), WRITER);

  const paused = await json('run', 'team.yaml', 'Write.');
  const { run_id } = paused.value;
  expect(paused).toMatchObject({ code: 3, value: { status: 'paused', answer: null, error: null } });
  expect(paused.stderr).toContain('+Text of yes.txt');
  expect(paused.stderr).toContain(`muster resume ${run_id}`);
  expect((await json('runs')).value).toMatchObject([{ status: 'paused' }]);

  const open = (await json('approvals')).value;
  const [yes, no] = ['yes', 'no'].map(
    (name) => open.find((one: any) => one.preview.body.includes(`${name}.txt`)).approval_id,
  );
  expect((await muster('approvals')).stdout).toContain(`muster approve ${yes} `);
  expect((await muster('approve', yes, 'retry')).code).toBe(2);
  expect((await muster('approve', yes, 'allow-once')).code).toBe(0);
  expect((await muster('approve', yes, 'deny')).code).toBe(2);
  expect(existsSync(join(workspace, 'yes.txt'))).toBe(false);

  expect(await json('resume', run_id)).toMatchObject({
    code: 3,
    value: { approvals: [{ approval_id: no }] },
  });
  expect(readFileSync(join(workspace, 'yes.txt'), 'utf8')).toBe('Text of yes.txt\n');

  await muster('approve', no, 'DENY');
  expect(await json('resume', run_id)).toMatchObject({ code: 0, value: { run_id, status: 'completed' } });
  expect(existsSync(join(workspace, 'no.txt'))).toBe(false);
  expect((await json('approvals')).value).toEqual([]);
});

test('--allow lets the named skills run unasked', async () => {
  const { muster, workspace } = await cliWithTeam(doing(write('a.txt')), WRITER);
  expect((await muster('run', 'team.yaml', 'Write.', '--allow', 'run_command')).code).toBe(3);
  expect((await muster('run', 'team.yaml', 'Write.', '--allow', 'run_command,write_file')).code).toBe(0);
  expect(existsSync(join(workspace, 'a.txt'))).toBe(true);
});

test('resume --allow covers the approval that paused the run', async () => {
  const { json } = await cliWithTeam(doing(write('a.txt')), WRITER);
  const { run_id } = (await json('run', 'team.yaml', 'Write.')).value;
  expect((await json('resume', run_id, '--allow', 'write_file')).value.status).toBe('completed');
});

test('an agent’s question pauses the run, and its answer reaches the agent', async () => {
  const { muster, json } = await cliWithTeam(doing(question), WRITER);
  const { code, value } = await json('run', 'team.yaml', 'Paint.');
  expect({ code, value }).toMatchObject({ code: 3, value: { questions: [{ text: 'Which colour?' }] } });

  expect((await muster('answer', value.run_id, 'Teal.')).code).toBe(0);
  expect((await muster('answer', value.run_id, 'Red.')).code).toBe(2);

  expect(await muster('resume', value.run_id)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Teal.'),
  });
});

test('stop ends a paused run, and its approval with it', async () => {
  const { muster, json } = await cliWithTeam(doing(write('a.txt')), WRITER);
  const { run_id } = (await json('run', 'team.yaml', 'Write.')).value;
  expect((await muster('stop', run_id)).code).toBe(0);
  expect((await json('runs')).value).toMatchObject([{ status: 'cancelled' }]);
  expect((await json('approvals')).value).toEqual([]);
});

test('on a terminal the run asks, shows the exact change, and goes on', async () => {
  const cli = await cliWithTeam(
    ({ results }) => [[write('a.txt')], [question]][results.length] ?? `Got ${results[1]}`,
    WRITER,
  );
  const { child, shows, ended } = onTerminal(cli, 'run', 'team.yaml', 'Write.');

  await shows('stdout', /\+Text of a\.txt[^]*3\) deny: /);
  child.stdin.write('maybe\r');
  await shows('stdout', /Type 1, 2 or 3[^]*3\) deny: /);
  child.stdin.write('1\r');
  await shows('stdout', /Which colour\?[^]*Your answer: /);
  child.stdin.write('Teal.\r');

  expect(await ended).toMatchObject({ code: 0, stdout: expect.stringMatching(/Got .*Teal\./) });
  expect(existsSync(join(cli.workspace, 'a.txt'))).toBe(true);
});

test.each([
  ['Ctrl-C', '\u0003', 1, 'cancelled'],
  ['Ctrl-D', '\u0004', 3, 'paused'],
])('%s at the question allows nothing', async (_, key, code, status) => {
  const cli = await cliWithTeam(doing(write('a.txt')), WRITER);
  const { child, shows, ended } = onTerminal(cli, 'run', 'team.yaml', 'Write.');
  await shows('stdout', /3\) deny: /);
  child.stdin.write(key);
  expect(await ended).toMatchObject({ code });
  expect((await cli.json('runs')).value).toMatchObject([{ status }]);
  expect(existsSync(join(cli.workspace, 'a.txt'))).toBe(false);
});

test('a question on the terminal goes away when it is answered elsewhere', async () => {
  const cli = await cliWithTeam(doing(write('a.txt')), WRITER);
  const { shows, ended } = onTerminal(cli, 'run', 'team.yaml', 'Write.');
  await shows('stdout', /3\) deny: /);
  await cli.muster('approve', (await cli.json('approvals')).value[0].approval_id, 'allow-once');
  expect((await ended).code).toBe(0);
  expect(existsSync(join(cli.workspace, 'a.txt'))).toBe(true);
});
