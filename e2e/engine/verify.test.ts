// An agent's `verify` command, and what is said when work is not whole.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startTeam } from '../kit/engine-driver';
import { ask, call } from '../kit/scripted-model';
import { needs } from '../kit/system';

const CHECK = `console.log('It is', require('./sum.cjs')); process.exit(require('./sum.cjs') === 4 ? 0 : 1)`;
const files = { 'work/check.cjs': CHECK };
const coder = { id: 'coder', skills: ['write_file'], verify: 'node check.cjs' };
const ALL = { allow: ['*'] };
const write = (value: number) => [
  call('write_file', { path: 'sum.cjs', content: `module.exports = ${value}` }),
];
const codes = ({ events }: any) => events.at(-1).warnings?.map(({ code }: any) => code) ?? [];

describe.each(['scripted', 'scripted-plain'])('on %s', (name) => {
  test('a failure goes back to the agent, and the task ends once the command passes', async () => {
    const team = await startTeam(
      { agents: [coder], model: { name } },
      ({ results, prompt }) => {
        if (results.length === 0) return write(3);
        return results.length === 1 && prompt.includes('It is 3') ? write(4) : 'Done';
      },
      { files },
    );
    const run = await team.run('Go', ALL);
    expect([run.status, codes(run)]).toEqual(['completed', []]);
    expect(['v1', 'v2', 'v3'].map((id) => run.state.root!.steps.get(id)?.outcome)).toMatchObject([
      { result: { exit_code: 1 } },
      { result: { exit_code: 0 } },
      undefined,
    ]);
  });

  test('an agent that only claims success fails, and its lead is told why', async () => {
    const team = await startTeam(
      { agents: ['pm', coder], edges: ['pm>coder'], model: { name } },
      ({ agent, results }) => {
        if (agent === 'pm') return results[0] ?? [ask('coder', 'Code')];
        return results.length === 0 ? write(3) : 'All tests pass.';
      },
      { files },
    );
    const run = await team.run('Go', ALL);
    expect(run.answer).toMatch(/not verified.*node check.cjs.*6 attempts.*It is 3/);
    expect(codes(run)).toContain('verify_failed');
    expect(JSON.stringify(run.messages)).not.toContain('All tests pass');
  });
});

test('in constrained mode, one repair sees the failure, and later tries begin afresh', async () => {
  const team = await startTeam(
    { agents: [coder], model: { name: 'scripted-plain' } },
    ({ body }) =>
      body.format
        ? [call('write_file', { path: 'sum.cjs' })]
        : `\`\`\`js\nmodule.exports = ${team.model.calls.length - 1}`,
    { files },
  );
  expect((await team.run('Go', ALL)).answer).toContain('module.exports = 4');
  expect(team.model.calls.slice(1).map(({ prompt }) => prompt.match(/It is \d/g))).toEqual([
    null,
    ['It is 1'],
    null,
    null,
  ]);
});

test('a small lead sends a failure of its command back to the teammate who did the work', async () => {
  const agents = [
    { id: 'pm', verify: coder.verify },
    { id: 'coder', skills: ['write_file'] },
  ];
  const team = await startTeam(
    { agents, edges: ['pm>coder'] },
    ({ agent, body, results, task }) => {
      if (agent === 'coder') return write(task.includes('Try 1') ? 4 : 3);
      return body.format && results.length < 2 ? [ask('coder', `Try ${results.length}`)] : 'Done';
    },
    { files, parameters: 3e9 },
  );
  expect((await team.run('Go', ALL)).answer).toBe('Done');
});

test('the command is approved as any other, and a denial leaves the work unverified', async () => {
  const team = await startTeam({ agents: [coder] }, () => 'Done', { files });
  const run_id = await team.start();
  const [approval] = await team.approvals(1);
  expect(approval).toMatchObject({ skill: 'run_command', preview: { body: 'node check.cjs' } });
  await team.api.call('approval.respond', { approval_id: approval!.approval_id, decision: 'deny' });
  expect((await team.finish(run_id)).error).toMatchObject({ code: 'verify_failed' });
  expect(team.model.calls.map(({ tools }) => tools)).toEqual([['remember', 'write_file']]);
});

test.each(['sum.test.cjs', './Sum.test.cjs', 'a/../sum.test.cjs'])(
  'an agent that is held to tests cannot rewrite a teammate’s as %s',
  async (path) => {
    const tests = `require('node:assert').equal(require('./sum.cjs'), 4)`;
    const agents = [
      { id: 'tester', skills: ['write_file'] },
      { ...coder, verify: 'run_test' },
    ];
    const team = await startTeam({ agents, edges: ['tester>coder:next'] }, ({ agent, results }) => {
      if (agent === 'tester')
        return results[0] ?? [call('write_file', { path: 'sum.test.cjs', content: tests })];
      return [[call('write_file', { path, content: '' })], write(4)][results.length] ?? results[0];
    });
    expect((await team.run('Go', { allow: ['write_file', 'run_test'] })).answer).toContain('stays as it is');
    expect(readFileSync(join(team.workspace, 'sum.test.cjs'), 'utf8')).toBe(tests);
  },
);

test.each([
  ['python', 'solution.py', (value: number) => `def twice(x):\n    return x * ${value}\n`],
  ['javascript', 'solution.js', (value: number) => `module.exports = { twice: (x) => x * ${value} };`],
])('tests made of assertions in %s hold a coder to them', async (language, path, code) => {
  if (language === 'python') needs('Python');
  const agents = [
    { id: 'tester', skills: ['write_tests'] },
    { ...coder, verify: 'run_test' },
  ];
  const team = await startTeam({ agents, edges: ['tester>coder:next'] }, ({ agent, results, prompt }) => {
    if (agent === 'tester')
      return results[0] ?? [call('write_tests', { language, assertions: 'assert twice(7) == 14' })];
    const tries = prompt.includes('210') ? 2 : 1;
    return results.length < tries
      ? [call('write_file', { path, content: code(tries === 1 ? 30 : 2) })]
      : 'Done';
  });
  expect((await team.run('Go', ALL)).answer).toBe('Done');
  expect(readFileSync(join(team.workspace, path), 'utf8')).toBe(code(2));
});

test('tests that an agent left failing are told to the lead and the user, until somebody makes them pass', async () => {
  const agents = ['pm', { id: 'coder', skills: ['write_file', 'run_test'] }];
  const team = await startTeam(
    { agents, edges: ['pm>coder'] },
    ({ agent, task, results }) => {
      if (agent === 'pm')
        return task[results.length] ? [ask('coder', task[results.length]!)] : results.at(-1);
      return (
        [write(Number(task)), [call('run_test', { command: 'node check.cjs' })]][results.length] ??
        'They pass.'
      );
    },
    { files },
  );
  const failing = await team.run('3', ALL);
  expect([JSON.parse(failing.answer!).note, codes(failing)]).toEqual([
    expect.stringContaining('tests failed'),
    ['tests_failed'],
  ]);
  expect(codes(await team.run('34', ALL))).toEqual([]);
});

test('a cut reply is marked for the lead and the user', async () => {
  const cut = { message: { content: 'The total is 12' }, done: true, done_reason: 'length' };
  const team = await startTeam({ agents: ['pm', 'worker'], edges: ['pm>worker'] }, ({ agent, results }) =>
    agent === 'pm'
      ? (results[0] ?? [ask('worker', 'Go')])
      : (response) => response.end(`${JSON.stringify(cut)}\n`),
  );
  const run = await team.run();
  expect([JSON.parse(run.answer!).note, codes(run)]).toEqual([
    expect.stringContaining('token limit'),
    ['reply_cut'],
  ]);
});
