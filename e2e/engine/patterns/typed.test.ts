import { expect, test } from 'vitest';
import { outputOf } from '../../../src-main/domain/run/output';
import { startTeam } from '../../kit/engine-driver';
import { ask } from '../../kit/scripted-model';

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
