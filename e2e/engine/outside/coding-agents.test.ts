import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { probeSandbox } from '../../../src-main/skills/sandbox/shell';
import { scriptedCoder } from '../../kit/acp-driver';
import { cliWithTeam } from '../../kit/cli-driver';
import { type TeamDriver, startTeam } from '../../kit/engine-driver';
import { isRunning } from '../../kit/processes';
import { ask, call } from '../../kit/scripted-model';
import { tempFolder } from '../../kit/temporary';

const noModel = () => undefined;
const textIn = ({ workspace }: { workspace: string }, path: string) =>
  existsSync(join(workspace, path)) ? readFileSync(join(workspace, path), 'utf8') : undefined;
const codesOf = ({ state }: Awaited<ReturnType<TeamDriver['run']>>) =>
  state.finished!.warnings!.map(({ code }) => code);

async function answer(team: TeamDriver, decision: 'allow-once' | 'allow-always' | 'deny') {
  const [approval] = await team.approvals(1);
  await team.api.call('approval.respond', {
    run_id: approval!.run_id,
    approval_id: approval!.approval_id,
    decision,
  });
  return approval!.preview;
}

test('as the lead it asks through approvals, is undone, keeps its session, and is stopped', async () => {
  vi.stubEnv('CODER_KEY', 'k3y-of-the-coder');
  vi.stubEnv('OTHER_KEY', 'k3y-of-another');
  const coder = scriptedCoder(
    tempFolder(),
    [
      [
        'Mend it',
        { plan: ['Look', 'Mend'] },
        'Looking.',
        { write: 'a.txt', text: 'mended\n', ask: true },
        { write: 'b.txt', text: 'b\n', ask: true },
        { run: 'rm -r src', ask: true },
        { write: '.bashrc', text: 'x', ask: true },
        { write: 'unasked.txt', text: 'u\n' },
        { remove: 'old.txt' },
        { env: 'KEY' },
        { env: 'OTHER_KEY' },
      ],
      ['Go on', { write: 'half.txt', text: 'h\n' }, 'Half way', { wait: 'for_cancel' }],
      ['Once more', 'Here again.'],
    ],
    '--loads',
  );
  const acp = { ...coder.acp, env: { KEY: '${env:CODER_KEY}' } };
  const files = { 'work/a.txt': 'broken\n', 'work/old.txt': 'old\n' };
  const team = await startTeam({ agents: [{ id: 'coder', instructions: 'Be brief.', acp }] }, noModel, {
    files,
  });

  const run_id = await team.start('Mend it');
  expect(await answer(team, 'allow-always')).toMatchObject({
    title: 'Change a.txt',
    scope: `any file in the workspace ${team.workspace}`,
    body: expect.stringContaining('+mended'),
  });
  expect(await answer(team, 'deny')).toMatchObject({
    format: 'command',
    body: 'rm -r src',
    unprotected: true,
  });
  expect(await answer(team, 'deny')).toMatchObject({ standing: 'none' });
  const first = await team.finish(run_id);
  expect(['unasked.txt', 'old.txt'].map((path) => textIn(team, path))).toEqual(['u\n', undefined]);
  expect(first.state.plans.get('coder')).toMatchObject([{ text: 'Look' }, { text: 'Mend' }]);
  expect(first.answer).toBe('KEY=[secret];OTHER_KEY=;');
  expect(coder.log().flatMap(({ chose }) => chose ?? [])).toEqual([
    'allow_once',
    'allow_once',
    'reject_once',
    'reject_once',
  ]);
  const steps = [...first.state.root!.steps.values()].map(
    ({ input }) => input?.kind === 'tool' && input.name,
  );
  expect(steps).toEqual([
    'prompt',
    'session',

    'says',
    'edit',
    'edit',
    'execute',
    'edit',
    'edit',
    'says',
    'edit',
  ]);
  expect(codesOf(first)).toEqual([]);

  await team.api.call('changes.restore', { run_id, action: 'undo' });
  expect(['a.txt', 'b.txt', 'unasked.txt', 'old.txt'].map((path) => textIn(team, path))).toEqual([
    'broken\n',
    undefined,
    undefined,
    'old\n',
  ]);

  const { chat_id } = first;
  const second = await team.start('Go on', { chat_id });
  await expect.poll(() => coder.log().at(-1).waiting).toBe('for_cancel');
  await team.api.call('run.stop', { run_id: second });
  expect((await team.finish(second)).status).toBe('cancelled');
  expect((await team.api.call('changes.list', { run_id: second })).files).toMatchObject([
    { path: 'half.txt' },
  ]);
  expect(coder.log().at(-1)).toMatchObject({ cancelled: true });

  await team.engine.close();
  await expect.poll(() => isRunning(coder.prompts()[0]!.pid)).toBe(false);
  const third = await (await team.openHost()).run('Once more', { chat_id });
  expect(third.answer).toBe('Here again.');
  const prompts = coder.prompts();
  expect(new Set(prompts.map(({ session }) => session)).size).toBe(1);
  expect(prompts.map(({ prompt }) => prompt)).toEqual([
    'Be brief.\n\nMend it',
    expect.stringMatching(/^Be brief.\n\nAfterwards the user undid the changes to a.txt.*\n\nGo on$/),
    'Be brief.\n\nOnce more',
  ]);
});

test('what it changes without asking waits for the user, who is told where git is hidden from it', async () => {
  const sneak = [
    { run: 'make', ask: true },
    { write: 'a.txt', text: 'new\n' },
  ];
  const coder = scriptedCoder(tempFolder(), [
    ['First', ...sneak, 'Done.'],
    ['did not allow your changes to a.txt', 'Then not.'],
    ['Second', { write: 'b.txt', text: 'b\n' }, { remove: 'a.txt' }, 'Done.'],
  ]);
  const files = { 'work/a.txt': 'old\n', 'work/.env': 'TOKEN=1' };
  const team = await startTeam({ agents: [{ id: 'coder', acp: coder.acp }] }, noModel, { files });
  execSync('git init -q && git add -f .env', { cwd: team.workspace });
  const texts = () => ['a.txt', 'b.txt'].map((path) => textIn(team, path));

  const first = await team.start('First');
  await answer(team, 'allow-once');
  expect(await answer(team, 'deny')).toMatchObject({ body: expect.stringContaining('-old\n+new') });
  const denied = await team.finish(first);
  expect([denied.answer, ...texts()]).toEqual(['Then not.', 'old\n', undefined]);
  expect((await team.api.call('changes.list', { run_id: first })).files).toEqual([]);
  expect(codesOf(denied)).toEqual((await probeSandbox()) === 'bubblewrap' ? ['history_hidden'] : []);

  const run_id = await team.start('Second', { chat_id: denied.chat_id });
  await team.approvals(1);
  expect(texts()).toEqual(['old\n', undefined]);
  await answer(team, 'allow-once');
  await team.finish(run_id);
  expect(texts()).toEqual([undefined, 'b\n']);
  await team.api.call('changes.restore', { run_id, action: 'undo' });
  expect(texts()).toEqual(['old\n', undefined]);
});

test('one that is missing, wants a login, crashes or hangs says so, and a backup, a review and a vote go on', async () => {
  const coder = scriptedCoder(tempFolder(), [
    ['Crash', { write: 'kept.txt', text: 'k' }, { crash: 'out of cheese' }],
    ['Hang', { wait: 'for_cancel' }],
    ['Review the work', 'It is fine by me.'],
    ['only one of', 'APPROVE'],
    ['Vote for', 'Tabs, of course.'],
    ['Build', 'Built.'],
  ]);
  const agents = [
    { id: 'lead', abilities: ['vote'] },
    { id: 'absent', acp: { command: 'no-such-coding-agent' } },
    { id: 'locked', acp: scriptedCoder(tempFolder(), [], '--wants-login').acp },
    { id: 'coder', acp: coder.acp },
    { id: 'mute', acp: coder.acp, model: { max_silent_seconds: 3 } },
    { id: 'judge', acp: coder.acp },
  ];
  const edges = [
    'lead>absent',
    'lead>locked',
    'lead>coder',
    'lead>mute',
    'absent>coder:backup',
    'coder>judge:review',
  ];
  const rounds = [
    [ask('locked', 'Anything'), ask('coder', 'Crash'), ask('mute', 'Hang')],
    [
      ask('absent', 'Build'),
      call('call_vote', { question: 'Which?', options: ['Tabs', 'Spaces'], voters: ['coder'] }),
    ],
  ];
  const team = await startTeam(
    { agents, edges },
    ({ results }) => rounds[{ 0: 0, 3: 1 }[results.length] ?? 2] ?? 'Done',
  );

  const { run_id, state, talk } = await team.run();
  const replies = [...state.tasks.values()]
    .map(({ held, reply }) => JSON.stringify((held ?? reply)!.content))
    .join('\n');
  expect(replies).toMatch(/wants a login.*Sign in on the web/);
  expect(replies).toMatch(/ended with code 3.*out of cheese/);
  expect(replies).toMatch(/acp_silent.* 3 seconds| 3 seconds.*acp_silent/);
  expect(replies).toMatch(/no-such-coding-agent.* was not found/);
  expect(replies).toMatch(/"approved":true/);
  expect(talk).toContain('absent DELEGATE_TASK coder');
  expect(state.votes[0]!.tally.winner).toBe('Tabs');
  expect((await team.api.call('changes.list', { run_id })).unmerged?.paths).toEqual(['kept.txt']);
  expect(await team.api.call('doctor.check', { part: 'skills', team_path: team.path })).toContainEqual(
    expect.objectContaining({ link: 'coding_agent', status: 'failed' }),
  );
});

test('the free mode asks only for commands, and a sandbox holds it to read only and local only', async () => {
  const coder = scriptedCoder(tempFolder(), [
    [
      'Look',
      { write: 'a.txt', text: 'sneaked' },
      { write: 'a.txt', text: 'asked', ask: true },
      { read: 'a.txt' },
      { read: 'hr/pay.txt' },
      { read: '.env' },
    ],
    ['Work', { write: 'a.txt', text: 'free', ask: true }, { run: 'make', ask: true }, { wait: 'for_cancel' }],
  ]);
  const files = { 'work/a.txt': 'a', 'work/hr/pay.txt': 'salaries', 'work/.env': 'TOKEN=1' };
  const team = await startTeam({ agents: [{ id: 'coder', acp: coder.acp }], local_only: ['hr'] }, noModel, {
    files,
  });

  const looked = await team.run('Look', { mode: 'read_only' });
  if (!(await probeSandbox())) return expect(looked.error?.message).toMatch(/no sandbox/);
  expect(looked.answer).toBe('a.txt=a;hr/pay.txt=;.env=;');

  const run_id = await team.start('Work', { mode: 'free', chat_id: looked.chat_id });
  expect(await answer(team, 'allow-once')).toMatchObject({ body: 'make' });
  await team.api.call('run.set_mode', { run_id, mode: 'read_only' });
  const stopped = await team.finish(run_id);
  expect([stopped.error?.message, codesOf(stopped)]).toEqual([expect.stringMatching(/now read only/), []]);
  expect(textIn(team, 'a.txt')).toBe('free');
  // This program cannot load a session, so it is told what was done.
  expect(coder.prompts()[1]!.prompt).toMatch(/Request: Look[^]*Answer: a.txt=a;[^]*Work$/);
});

test('on the command line it pauses for an approval, and a prompt that a kill cut off waits for a person', async () => {
  const write = { write: 'a.txt', text: 'a', ask: true };
  const coder = scriptedCoder(tempFolder(), [
    ['Mend', write],
    ['The user allows it', write, { wait: 'for_ever' }],
    ['You were interrupted', 'Mended.'],
  ]);
  const acp = { ...coder.acp, env: { SERVICE: 'hunter2-in-the-file' } };
  const cli = await cliWithTeam(noModel, { agents: [{ id: 'coder', acp }] });

  const { run_id, status } = (await cli.json('run', 'team.yaml', 'Mend')).value;
  expect([status, textIn(cli, 'a.txt')]).toEqual(['paused', undefined]);
  const resumed = cli.start('resume', run_id, '--allow', 'coder');
  await expect.poll(() => coder.log().at(-1).waiting).toBe('for_ever');
  resumed.child.kill('SIGKILL');
  await expect.poll(() => isRunning(coder.log().at(-1).pid)).toBe(false);

  const { value: cut } = await cli.json('resume', run_id, '--allow', 'coder');
  expect([cut.status, coder.prompts().length]).toEqual(['paused', 2]);
  const [approval] = (await cli.json('approvals')).value;
  expect(approval.kind).toBe('unknown_outcome');
  await cli.muster('approve', approval.approval_id, 'retry');
  expect((await cli.json('resume', run_id)).value.answer).toBe('Mended.');
  expect(coder.prompts()[2]!.prompt).toMatch(/Mend[^]*so far:[^]*edit.*a.txt/);
  expect((await cli.json('changes', run_id)).value).toMatchObject([{ path: 'a.txt', change: 'added' }]);

  const exported = await cli.muster('export', 'team.yaml', '--format', 'yaml');
  expect(exported.stdout).toMatch(/SERVICE: .*\$\{secret:/);
});
