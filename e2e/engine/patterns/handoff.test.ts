import { expect, test } from 'vitest';
import { startTeam } from '../../kit/engine-driver';
import { call, callThenAnswer } from '../../kit/scripted-model';

const TRIAGE = { agents: ['triage', 'billing'], edges: ['triage>billing:handoff'] };

test.each([
  [{}, 'Refund me'],
  [{ message: 'Refund order 7' }, 'Refund order 7'],
])('with %j, the new agent answers the original asker', async (more, task) => {
  const team = await startTeam(TRIAGE, (request) =>
    request.agent === 'triage'
      ? [call('handoff', { target_agent_id: 'Billing', ...more })]
      : `Billing: ${request.task}`,
  );
  const run = await team.run('Refund me');
  expect(run.answer).toBe(`Billing: ${task}`);
  expect(run.messages.at(-1)).toMatchObject({
    sender_id: 'billing',
    receiver_id: 'user',
    in_reply_to: run.messages[0]!.message_id,
  });
  expect(team.callsOf('triage')).toHaveLength(1);
});

test('JSON and file payloads keep their content type through a handoff and a pipeline', async () => {
  const skill = (name: string, body: string) =>
    `export default { name: '${name}', description: '.', effect: 'read', parameters: { type: 'object', properties: { task: {} } }, async execute({ task }, context) { ${body} } };`;
  const files = {
    'work/a.txt': 'abc',
    'skills/send.js': skill(
      'send',
      `const to = context.agent('relay'); return [await to.run({ n: 1 }), await to.run(await context.workspace.file('a.txt'))];`,
    ),
    'skills/pass.js': skill('pass', `await context.handoff('echo');`),
    'skills/echo.js': skill('echo', 'return task;'),
  };
  const agents = Object.entries({ pm: 'send', relay: 'pass', echo: 'echo', last: 'echo' }).map(
    ([id, coordinator]) => ({ id, coordinator }),
  );
  const team = await startTeam(
    { agents, edges: ['pm>relay', 'relay>echo:handoff', 'echo>last:next'] },
    () => undefined,
    { files },
  );
  const run = await team.run();
  expect(JSON.parse(run.answer!)).toEqual([{ n: 1 }, { path: 'a.txt', media_type: 'text/plain', size: 3 }]);
  const types = ['application/json', 'application/vnd.muster.file+json'];
  for (const [receiver, performative] of [
    ['echo', 'DELEGATE_TASK'],
    ['last', 'DELEGATE_TASK'],
    ['pm', 'INFORM'],
  ]) {
    const got = run.messages.filter(
      (message) => message.receiver_id === receiver && message.performative === performative,
    );
    expect(got.map(({ content_type }) => content_type)).toEqual(types);
  }
  expect(team.model.calls).toEqual([]);
});

test('a handoff needs its own kind of edge', async () => {
  const sketch = { agents: ['a', 'b', 'c'], edges: ['a>b:handoff', 'a>c'] };
  const team = await startTeam(sketch, (request) =>
    callThenAnswer(request, call('handoff', { target_agent_id: 'c' })),
  );
  expect(JSON.parse((await team.run()).answer!)).toMatchObject({ error: 'not_permitted' });
});
