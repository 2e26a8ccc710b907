import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startTeam } from '../../kit/engine-driver';
import { type Script, ask, call, gate } from '../../kit/scripted-model';
import { needs } from '../../kit/system';

const CODER = { agents: [{ id: 'coder', skills: ['write_file'] }] };

/** Writes one file for each word of the task, all at once. */
const writer: Script = ({ task, results }) =>
  results.length > 0
    ? results.join('\n')
    : task.split(' ').map((path) => call('write_file', { path, content: `${path}\n` }));

test('of two open approvals, answering one leaves the other waiting, and a denial writes nothing', async () => {
  const team = await startTeam(CODER, writer);
  const id = await team.start('a.txt b.txt');
  const open = await team.approvals(2);
  const [a, b] = ['a.txt', 'b.txt'].map((name) => open.find(({ preview }) => preview.title.includes(name))!);
  expect(a).toMatchObject({
    kind: 'permission',
    skill: 'write_file',
    preview: { format: 'diff', body: expect.stringContaining('+a.txt') },
  });
  expect(existsSync(join(team.workspace, 'a.txt'))).toBe(false);

  await team.api.call('approval.respond', { approval_id: a!.approval_id, decision: 'allow-once' });
  await expect.poll(() => existsSync(join(team.workspace, 'a.txt'))).toBe(true);
  expect(await team.approvals(1)).toEqual([b]);
  await expect(
    team.api.call('approval.respond', { approval_id: b!.approval_id, decision: 'retry' }),
  ).rejects.toThrow(/allow-once/);
  await team.api.call('approval.respond', { approval_id: b!.approval_id, decision: 'deny' });
  expect((await team.finish(id)).answer).toContain('denied');
  expect(existsSync(join(team.workspace, 'b.txt'))).toBe(false);
});

test('an approval survives a restart, and has one outcome however often it is answered', async () => {
  const team = await startTeam(CODER, writer);
  const run_id = await team.start('a.txt');
  const [before] = await team.approvals(1);
  await team.engine.close();

  const second = await team.openHost();
  await second.api.call('run.resume', { run_id });
  expect(await second.approvals(1)).toEqual([before]);
  const third = await team.openHost();
  const { approval_id } = before!;
  await third.api.call('approval.respond', { approval_id, decision: 'allow-once' });
  const run = await second.finish(run_id);
  await second.engine.close();
  await expect(third.api.call('approval.respond', { approval_id, decision: 'deny' })).rejects.toThrow(
    'already answered: allow-once',
  );
  expect(run.events.filter(({ type }) => /approval|effect/.test(type)).map(({ type }) => type)).toEqual([
    'approval_requested',
    'approval_resolved',
    'effect_started',
  ]);
});

test('what was approved is what runs: a file that changes meanwhile is asked about again', async () => {
  const team = await startTeam(CODER, writer);
  const id = await team.start('a.txt');
  const [first] = await team.approvals(1);
  team.write('work/a.txt', 'my own work\n');
  await team.api.call('approval.respond', { approval_id: first!.approval_id, decision: 'allow-once' });
  const [second] = await team.approvals(1);
  expect(second!.preview.body).toContain('-my own work');
  await team.api.call('approval.respond', { approval_id: second!.approval_id, decision: 'deny' });
  await team.finish(id);
  expect(readFileSync(join(team.workspace, 'a.txt'), 'utf8')).toBe('my own work\n');
});

test('"allow always" holds for that agent and its helpers until it is revoked; an allow-list holds for one run', async () => {
  const agents = [
    { ...CODER.agents[0], abilities: ['helpers'] },
    { id: 'other', skills: ['write_file'] },
  ];
  const team = await startTeam({ agents }, (request) =>
    request.task === 'help'
      ? (request.results[0] ?? [call('delegate_task', { goal: 'h.txt' })])
      : writer(request),
  );
  const asksFirst = async (decision: 'allow-always' | 'deny', more = {}) => {
    const id = await team.start('x.txt', more);
    const [{ approval_id }] = await team.approvals(1);
    await team.api.call('approval.respond', { approval_id, decision });
    await team.finish(id);
  };
  await asksFirst('allow-always');
  expect((await team.run('b.txt')).state.approvals.size).toBe(0);
  expect((await team.run('help')).state.approvals.size).toBe(0);
  expect(existsSync(join(team.workspace, 'h.txt'))).toBe(true);
  await asksFirst('deny', { to: 'other' });

  const [grant] = await team.api.call('grant.list', {});
  expect(grant).toMatchObject({ agent_id: 'coder', skill: 'write_file', team_path: team.path });
  await team.api.call('grant.revoke', { grant_id: grant!.grant_id });
  expect((await team.run('c.txt', { allow: ['write_file'] })).state.approvals.size).toBe(0);
  await asksFirst('deny');
});

test('a run that waits for a person can be paused, and Stop withdraws its approval', async () => {
  const sketch = { agents: ['pm', ...CODER.agents], edges: ['pm>coder'] };
  const team = await startTeam(sketch, (request) =>
    request.agent === 'pm' ? [ask('coder', 'a.txt')] : writer(request),
  );
  const run_id = await team.start();
  await team.approvals(1);
  await expect.poll(() => team.api.call('run.pause', { run_id })).toBe(true);
  expect(await team.registry()).toEqual([]);
  await team.api.call('run.stop', { run_id });
  expect((await team.finish(run_id)).status).toBe('cancelled');
  await team.approvals(0);
});

test('a file that a run made can be read as an attachment, and no other', async () => {
  const team = await startTeam(CODER, writer, { files: { 'work/private.txt': 'no', 'outside.txt': 'no' } });
  const { run_id } = await team.run('a.txt', { allow: ['*'] });
  const read = (path: string) => team.api.call('attachment.read', { run_id, path });
  expect(await read('a.txt')).toEqual({
    path: 'a.txt',
    media_type: 'text/plain',
    size: 6,
    base64: btoa('a.txt\n'),
    kept: true,
  });
  await expect(read('private.txt')).rejects.toThrow(/no attachment/);
  rmSync(join(team.workspace, 'a.txt'));
  needs('symbolic links');
  symlinkSync(join(team.workspace, '../outside.txt'), join(team.workspace, 'a.txt'));
  expect((await read('a.txt')).base64).toBe(btoa('a.txt\n'));
  rmSync(join(team.home, 'file-versions'), { recursive: true });
  await expect(read('a.txt')).rejects.toThrow(/outside the workspace/);
});

describe('an agent dies after its skill appended to a file', () => {
  const skill = (effect: string) => `import { appendFileSync } from 'node:fs';
    export default { name: 'append', description: '.', effect: '${effect}', parameters: { type: 'object' }, async execute(_, context) {
      const advice = await context.agent('adviser').run('What shall I write?');
      const phrased = await context.model('Phrase it');
      appendFileSync(await context.workspace.resolve('log.txt', 'write'), advice + phrased + '\\n');
      return context.agent('adviser').run('Wait');
    } };`;

  async function crash(effect: string) {
    const killed = gate();
    const sketch = { agents: [{ id: 'pm', skills: ['append'] }, 'adviser'], edges: ['pm>adviser'] };
    const script: Script = ({ agent, task, results }) => {
      if (agent === 'pm') return results[0] ?? [call('append')];
      return task === 'Wait' ? killed.opened.then(() => 'finished') : `<${agent}>`;
    };
    const team = await startTeam(sketch, script, { files: { 'skills/append.js': skill(effect) } });
    const id = await team.start('Go', { allow: ['append'] });
    await expect.poll(() => team.callsOf('adviser')).toHaveLength(2);
    process.kill(await team.pidOf('pm'), 'SIGKILL');
    await expect
      .poll(async () => (await team.events(id)).some(({ type }) => type === 'agent_died'))
      .toBe(true);
    killed.open();
    return {
      team,
      id,
      lines: () => readFileSync(join(team.workspace, 'log.txt'), 'utf8').trim().split('\n'),
    };
  }

  test.each([
    ['skip', 1, 'chose not to run it again'],
    ['supply', 1, 'my own result'],
    ['retry', 2, 'finished'],
  ] as const)('the user is asked, and chooses %s', async (decision, count, answer) => {
    const { team, id, lines } = await crash('write');
    const [question] = await team.approvals(1);
    expect(question!.kind).toBe('unknown_outcome');
    expect(lines()).toHaveLength(1);
    await team.api.call('approval.respond', {
      approval_id: question!.approval_id,
      decision,
      supplied: 'my own result',
    });
    expect((await team.finish(id)).answer).toContain(answer);
    expect(lines()).toEqual(Array(count).fill('<adviser><>'));
  });

  test('an idempotent skill runs again unasked, and gets the recorded answers', async () => {
    const { team, id } = await crash('idempotent');
    const run = await team.finish(id);
    expect([run.answer, run.state.approvals.size]).toEqual(['finished', 0]);
    expect([team.callsOf('adviser').length, team.callsOf('').length]).toEqual([2, 1]);
  });
});
