import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliWithTeam, onTerminal } from '../kit/cli-driver';
import { call, hang } from '../kit/scripted-model';

test('a batch that is killed goes on with the same command, and no row is lost or done twice', async () => {
  const output = { type: 'object', properties: { label: { enum: ['odd', 'even'] } }, required: ['label'] };
  let isKilled = false;
  const cli = await cliWithTeam(
    (request) => {
      const number = Number(/Row (\d+)/.exec(request.task)![1]);
      if (request.agent === 'sorter') return JSON.stringify({ label: number % 2 ? 'odd' : 'even' });
      return number === 5 && !isKilled ? hang(request) : `Desk ${number}`;
    },
    {
      agents: [{ id: 'sorter', output }, 'desk'],
      edges: [{ from: 'sorter', to: 'desk', kind: 'next', when: { label: 'odd' } }],
    },
  );
  const numbers = [1, 2, 3, 4, 5, 6, 7];
  cli.write('rows.csv', `n,name\n${numbers.map((n) => `${n},x\n`).join('')}`);
  const command = [
    'batch',
    'team.yaml',
    'rows.csv',
    '--prompt',
    'Row {n}',
    '--out',
    'out.csv',
    '--parallel',
    '1',
  ];
  const first = cli.start(...command);
  await expect.poll(() => cli.model.calls.filter(({ agent }) => agent === 'desk')).toHaveLength(3);
  first.child.kill('SIGKILL');
  await first.ended;
  isKilled = true;

  const { code, value, stderr } = await cli.json(...command);
  expect([code, value.rows], stderr).toMatchObject([0, { all: 7, completed: 7 }]);
  expect(cli.model.calls.filter(({ agent }) => agent === 'sorter')).toHaveLength(7);
  const lines = readFileSync(join(cli.folder, 'out.csv'), 'utf8').trim().split('\r\n');
  expect(lines.map((line) => line.split(',').slice(0, 6).join())).toEqual([
    'n,name,label,answer,answered_by,status',
    ...numbers.map((n) => (n % 2 ? `${n},x,odd,Desk ${n},desk,completed` : `${n},x,even,,sorter,completed`)),
  ]);
});

test('rows that need an approval exit 3, and one answer on a terminal covers them all', async () => {
  const cli = await cliWithTeam(
    ({ task, results }) =>
      results[0] ? 'Saved' : [call('write_file', { path: `${task}.txt`, content: 'x' })],
    { agents: [{ id: 'a', skills: ['write_file'] }] },
  );
  cli.write('rows.csv', 'name\na\nb\n');
  const command = ['batch', 'team.yaml', 'rows.csv', '--prompt', '{name}', '--out', 'out.jsonl'];
  expect(await cli.muster(...command)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('--allow write_file'),
  });
  const terminal = onTerminal(cli, ...command);
  await terminal.shows('stdout', /whole batch\? y or n/);
  terminal.child.stdin.write('y\n');
  expect(await terminal.ended).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('2 of 2 rows done'),
  });
});
