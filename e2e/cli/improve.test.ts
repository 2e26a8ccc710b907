import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { cliDriver } from '../kit/cli-driver';
import { ask, call, startModel } from '../kit/scripted-model';
import { teamFrom } from '../kit/team-builder';

const CHECK = 'version: 1\nname: Sums\ncases: sums.csv\ninput: Bill {n}\nexpect:\n  contains: ["{n} EUR"]\n';
const table = (rows: number) => `n\n${Array.from({ length: rows }, (_, at) => at + 101).join('\n')}\n`;

test('`improve` asks for more cases, pauses at its budget, mends the agent at fault, and finds cheaper models', async () => {
  let rule = 'Be kind.';
  const tools = ['completion', 'tools'];
  const model = await startModel(
    ({ agent, task, prompt, body }) => {
      const fields = body.format?.properties ?? {};
      if (fields.n) return '{"n": "999"}';
      if (fields.part) return '{"reason": "It names no currency.", "agent": "clerk", "part": "instructions"}';
      if (!agent) return rule;
      const [n] = /\d{3}/.exec(task)!;
      if (agent === 'reader') return `The sum is ${n}`;
      return body.model !== 'tiny' && body.messages[0].content.includes('EUR') && !prompt.includes('Examples')
        ? `${n} EUR`
        : `${n} €`;
    },
    { models: { scripted: tools, tiny: tools } },
  );
  const cli = cliDriver();
  const team = teamFrom({
    model: { name: 'scripted', base_url: model.url },
    workspace: undefined,
    agents: ['reader', { id: 'clerk', instructions: 'State the sum.' }],
    edges: ['reader>clerk:next'],
  });
  cli.write('team.yaml', `# Mine\n${stringify(team)}`);
  mkdirSync(join(cli.folder, 'team.checks'));
  cli.write('team.checks/sums.check.yaml', CHECK);
  cli.write('team.checks/sums.csv', table(9));
  const improve = (...more: string[]) => cli.json('improve', 'team.yaml', '--out', 'better.yaml', ...more);
  const callsOf = (agent: string) => model.calls.filter((one) => one.agent === agent).length;

  expect(await cli.muster('improve', 'team.yaml', '--out', 'better.yaml')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('has 9 cases, and a search needs at least 10'),
  });
  expect((await cli.muster('improve', 'team.yaml', '--draft')).stdout).toBe('{"n":"999"}\n');

  const paused = await improve('--max-calls', '5');
  expect([paused.code, paused.value.spent.calls, existsSync(join(cli.folder, 'better.yaml'))]).toEqual([
    3,
    6,
    false,
  ]);
  rule = 'State the sum, as "12 EUR". ${secret:KEY}';
  const { code, value } = await improve();
  expect([code, value.result.unseen]).toMatchObject([
    0,
    { before: { passed: 0 }, after: { passed: 4, total: 4 } },
  ]);
  // The reader was not changed, so it is asked once for each case, also across the pause.
  expect([callsOf('reader'), callsOf('clerk'), value.reused_calls]).toEqual([10, 20, 10]);
  const read = model.calls
    .filter(({ agent, body }) => !agent && !body.format?.properties.n)
    .map(({ prompt }) => prompt)
    .join();
  const unseen = value.result.unseen.comparison.fixed.map((one) => one.case.title);
  expect([unseen.length, unseen.filter((title) => read.includes(title))]).toEqual([4, []]);
  const text = readFileSync(join(cli.folder, 'better.yaml'), 'utf8');
  expect([text.split('\n')[0], parse(text).agents]).toEqual([
    '# Mine',
    [{ id: 'reader' }, { id: 'clerk', instructions: 'State the sum, as "12 EUR". $ {secret:KEY}' }],
  ]);
  expect(parse(readFileSync(join(cli.folder, 'team.yaml'), 'utf8')).agents).toEqual(team.agents);

  const cheaper = await cli.json(
    'improve',
    'better.yaml',
    '--out',
    'better.yaml',
    '--goal',
    'cheapest',
    '--model',
    'tiny',
  );
  expect(cheaper.value.result.changes).toMatchObject([{ agent_id: 'reader', field: 'model', after: 'tiny' }]);
  expect((await cli.muster('test', 'better.yaml')).code).toBe(0);
  expect((await cli.json('scores', 'better.yaml')).value).toMatchObject([
    { passed: 10, total: 10, models: ['scripted', 'tiny'] },
  ]);
  await model.close();
});

test('agents that a case wanted asked get new descriptions together, and no hosted teacher reads a local-only file', async () => {
  const model = await startModel(({ agent, task, prompt, results }) => {
    if (!agent) return prompt.includes('You know bills') ? 'Handles bills.' : 'Handles parcels.';
    if (agent !== 'front')
      return task.includes('Bill') && results.length === 0 && agent === 'ben'
        ? [call('read_document', { path: 'pay.txt' })]
        : 'Done.';
    return results.length > 0 ? 'Done.' : [ask(prompt.includes('Handles bills') ? 'ada' : 'ben', task)];
  });
  const cli = cliDriver();
  const sketch = {
    model: { name: 'scripted', base_url: model.url },
    workspace: './work',
    agents: [
      'front',
      { id: 'ada', description: 'Helps.', instructions: 'You know bills.' },
      { id: 'ben', description: 'Helps.', instructions: 'You know parcels.', skills: ['read_document'] },
    ],
    edges: ['front>ada', 'front>ben'],
  };
  for (const name of ['team', 'kept']) {
    cli.write(
      `${name}.checks/sums.check.yaml`,
      CHECK.replace(/contains.*/, 'asks: [{ from: front, to: ada }]'),
    );
    cli.write(`${name}.checks/sums.csv`, table(10));
  }
  cli.write('work/pay.txt', 'Ada earns 4100.');
  cli.write('team.yaml', stringify(teamFrom(sketch)));
  const { value } = await cli.json('improve', 'team.yaml', '--out', 'better.yaml');
  expect(value.result.changes.map(({ agent_id, after }) => [agent_id, after])).toEqual([
    ['ada', 'Handles bills.'],
    ['ben', 'Handles parcels.'],
  ]);

  // The teacher is here, but what it writes would go to an agent that is not.
  const far = {
    id: 'far',
    model: { provider: 'anthropic', name: 'far', api_key: 'none', base_url: model.url },
  };
  cli.write(
    'kept.yaml',
    stringify(teamFrom({ ...sketch, local_only: ['pay.txt'], agents: [...sketch.agents, far] })),
  );
  const taught = model.calls.filter(({ agent }) => !agent).length;
  const kept = await cli.muster('improve', 'kept.yaml', '--out', 'never.yaml');
  expect(kept.stderr).toMatch(/pay\.txt[^]*Use only models on this machine/);
  expect(model.calls.filter(({ agent }) => !agent)).toHaveLength(taught);
  await model.close();
});
