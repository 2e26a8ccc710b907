import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { outputOf, stageOutputsOf } from '../../../src-main/domain/run/output';
import { describeEvent } from '../../../src-main/trace/describe';
import { startTeam } from '../../kit/engine-driver';
import { type Script, ask } from '../../kit/scripted-model';
import { teamFrom } from '../../kit/team-builder';
import { recordingServer } from '../../kit/temporary';

const output = {
  type: 'object',
  properties: { label: { enum: ['billing', 'bug'] }, score: { type: 'integer', maximum: 5 } },
  required: ['label', 'score'],
};

test('a typed result is asked for under its schema, checked, and sent back twice at most', async () => {
  const agents = [
    { id: 'alone', output },
    { id: 'native', output },
    { id: 'small', output, model: { tool_mode: 'constrained' } },
    'clerk',
  ];
  const team = await startTeam({ agents, edges: ['native>clerk', 'small>clerk'] }, (call) => {
    const { agent, prompt, results, body } = call;
    if (agent === 'clerk') return 'A bug';
    if (agent !== 'alone' && results.length === 0) return [ask('clerk', 'What is it?')];
    if (!body.format?.properties?.label)
      return prompt.includes('Neat') ? '{"label":"bug","score":1}' : 'A bug.';
    const isWrong = prompt.includes('Never') || (prompt.includes('Once') && !prompt.includes('does not fit'));
    return isWrong ? '{"label": "bug", "score": 9}' : '{"label": "Bug", "score": "2"}';
  });
  const run = async (prompt: string, to = 'alone') => {
    const before = team.callsOf(to).length;
    const { state, error } = await team.run(prompt, { to });
    return { output: outputOf(state), error, calls: team.callsOf(to).slice(before) };
  };
  const mended = { label: 'bug', score: 2 };

  expect(await run('Plain')).toMatchObject({
    output: mended,
    calls: [{ tools: [], body: { format: output } }],
  });
  expect(await run('Once')).toMatchObject({
    output: mended,
    calls: [{}, { prompt: expect.stringContaining('"score": 9 is greater than 5') }],
  });
  expect(await run('Never')).toMatchObject({
    output: null,
    error: { code: 'output_invalid' },
    calls: [{}, {}, {}],
  });

  expect(await run('Neat', 'native')).toMatchObject({ output: { score: 1 }, calls: [{}, {}] });
  expect(await run('Plain', 'native')).toMatchObject({ output: mended, calls: [{}, {}, { tools: [] }] });
  const small = await run('Plain', 'small');
  expect(small.output).toEqual(mended);
  expect(small.calls.every(({ body }) => body.format)).toBe(true);
});

test('the result of a coordinator, a team or an outside agent is sent back too', async () => {
  const labelFor = (task: string) => (task.includes('does not fit') ? '{"label":"bug","score":1}' : 'A bug.');
  const skill = (name: string, effect: string) => `export default { name: '${name}', description: '.',
    effect: '${effect}', parameters: { type: 'object', properties: { task: { type: 'string' } } },
    execute: ({ task }) => (${labelFor})(task) };`;
  const supportedInterfaces = [{ url: '/', protocolBinding: 'JSONRPC', protocolVersion: '1.0' }];
  const outside = await recordingServer(({ body }, response) => {
    const message = { messageId: 'm', role: 'ROLE_AGENT', parts: [{ text: labelFor(body) }] };
    const reply = body
      ? { jsonrpc: '2.0', id: JSON.parse(body).id, result: { message } }
      : { name: 'Outside', supportedInterfaces };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  });
  const agents = [
    { id: 'code', coordinator: 'label', output },
    { id: 'poster', coordinator: 'post', output },
    { id: 'desk', team: 'inner.json', output },
    { id: 'out', a2a: { url: outside.url }, output },
    'fixer',
  ];
  const files = {
    'skills/label.js': skill('label', 'read'),
    'skills/post.js': skill('post', 'write'),
    'inner.json': JSON.stringify(teamFrom({ agents: ['first', 'last'], edges: ['first>last:next'] })),
  };
  const script: Script = ({ agent, prompt }) => (agent === 'desk/last' ? labelFor(prompt) : 'Done');
  const edges = [{ from: 'desk', to: 'fixer', kind: 'next', when: { label: 'bug' } }];
  const team = await startTeam({ agents, edges }, script, { files });
  await team.api.call('team.open', { path: join(dirname(team.path), 'inner.json'), trust: true });

  for (const to of ['code', 'out', 'desk']) {
    const { state, error, events } = await team.run('Label it', { to });
    expect(events.map((event) => describeEvent(event, { asker: '', agent: to })?.via)).not.toContain(
      'backup',
    );
    expect([error, stageOutputsOf(state)]).toEqual([null, { [to]: { label: 'bug', score: 1 } }]);
  }
  expect(team.callsOf('fixer')).toHaveLength(1);
  expect(outside.seen.find(({ body }) => body)!.body).toContain('Your answer is JSON');
  const { state, error } = await team.run('Label it', { to: 'poster', allow: ['post'] });
  expect([state.tasks.size, error?.hint]).toEqual([1, expect.stringContaining('not run again')]);
});
