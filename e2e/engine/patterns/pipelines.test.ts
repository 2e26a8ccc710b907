import { expect, test } from 'vitest';
import { startTeam } from '../../kit/engine-driver';
import { ask, broken, callThenAnswer, hang } from '../../kit/scripted-model';

test('next edges fan out and join, with no model decision', async () => {
  const edges = ['a>b:next', 'a>c:next', 'b>d:next', 'c>d:next'];
  const team = await startTeam(
    { agents: ['a', 'b', 'c', 'd'], edges },
    ({ agent }) => `<${agent} wrote this>`,
  );
  const run = await team.run('The brief');
  expect(run.answer).toBe('<d wrote this>');
  expect(team.model.calls.map(({ agent }) => agent).toSorted()).toEqual(['a', 'b', 'c', 'd']);
  expect(team.callsOf('b')[0]!.task).toMatch(/<a wrote this>[^]*The brief/);
  expect(team.callsOf('d')[0]!.task).toMatch(/<b wrote this>[^]*<c wrote this>/);
  expect(run.talk.at(-1)).toBe('d INFORM user');
});

test('with share_context, a stage gets every result that led to it, and no other', async () => {
  const edges = [
    'a>b:next',
    'b>c:next',
    'a>x:next',
    { from: 'c', to: 'd', kind: 'next', share_context: true },
  ];
  const team = await startTeam({ agents: ['a', 'b', 'c', 'd', 'x'], edges }, ({ agent }) => `<${agent}>`);
  const run = await team.run();
  const seenBy = (agent: string) => team.callsOf(agent)[0]!.task.match(/<\w>/g);
  expect([seenBy('c'), seenBy('d')]).toEqual([['<b>'], ['<a>', '<b>', '<c>']]);
  expect(run.talk).toContain('c DELEGATE_TASK d');
});

test('a failed stage fails the pipeline, and cancels the stage beside it', async () => {
  const team = await startTeam({ agents: ['a', 'b', 'c'], edges: ['a>b:next', 'a>c:next'] }, (request) =>
    request.agent === 'b' ? hang(request) : request.agent === 'c' ? broken : 'Draft',
  );
  const run = await team.run();
  expect(run).toMatchObject({ status: 'failed', error: { message: expect.stringContaining('boom') } });
  expect(run.talk).toContain('a CANCEL b');
});

test('a reviewer sends the result back until it passes', async () => {
  const team = await startTeam(
    { agents: ['writer', 'critic'], edges: ['writer>critic:review'] },
    ({ agent, task, body }) => {
      if (agent === 'writer') return task.includes('Too short') ? 'Second draft' : 'First draft';
      if (body.format) return '{"choice": "APPROVE"}';
      return task.includes('First draft') ? '**Revise**: Too short' : 'I like it.';
    },
  );
  const run = await team.run();
  expect(run.answer).toBe('Second draft');
  const requests = [...run.state.tasks.values()].map(({ via }) => via);
  expect(requests).toEqual(['user', 'review', 'revise', 'review']);
});

test('a result that never passes goes on after its last revision, with a note', async () => {
  const edges = ['pm>writer', { from: 'writer', to: 'critic', kind: 'review', max_revisions: 1 }];
  const team = await startTeam({ agents: ['pm', 'writer', 'critic'], edges }, (request) =>
    request.agent === 'pm'
      ? callThenAnswer(request, ask('writer', 'Write'))
      : request.agent === 'critic'
        ? 'REVISE: no'
        : 'Draft',
  );
  const run = await team.run();
  expect(JSON.parse(run.answer!)).toMatchObject({
    success: true,
    response: 'Draft',
    note: expect.stringContaining('had not approved'),
  });
  expect([team.callsOf('writer').length, team.callsOf('critic').length, run.state.warnings.size]).toEqual([
    2, 2, 1,
  ]);
});
