import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { ProblemError } from '../../domain/problem';
import type { Team } from '../../protocol/team/team';
import { zip } from '../export/archive';
import { folderTree } from '../tree';
import { importTeams } from '.';

const EXAMPLES = resolve(import.meta.dirname, '../../../examples/import');
const KEY = `sk-${'a1'.repeat(12)}`;

const example = async (path: string) => (await importTeams({ paths: [`${EXAMPLES}/${path}`] }))[0]!;
const all = (files: Record<string, unknown>) =>
  importTeams({
    files: Object.entries(files).map(([path, value]) => {
      const content = typeof value === 'string' || Buffer.isBuffer(value) ? value : JSON.stringify(value);
      return { path, base64: Buffer.from(content).toString('base64') };
    }),
  });
const one = async (files: Record<string, unknown>) => (await all(files))[0]!;
const wiring = ({ edges }: Team) => edges.map(({ from, to, kind }) => `${from} ${kind} ${to}`);

describe('CrewAI', () => {
  const member = (more = {}) => ({ role: 'R', goal: 'G', backstory: 'B', ...more });
  const task = (agent?: string, more = {}) => ({ description: 'D', expected_output: 'E', agent, ...more });
  const crew = (agents: object, tasks: object) =>
    one({ 'agents.yaml': stringify(agents), 'tasks.yaml': stringify(tasks) });

  test('a task gets every earlier result, unless it names its context', async () => {
    const agents = { a: member(), b: member(), c: member(), d: member() };
    const { team } = await crew(agents, {
      t1: task('a'),
      t2: task('b'),
      t3: task('c'),
      t4: task('d', { context: ['t3'] }),
    });
    expect(team.edges.filter(({ share_context }) => share_context)).toMatchObject([{ from: 'b', to: 'c' }]);
  });

  test.each([
    [
      { model: 'anthropic/claude-x', api_key: '${env:KEY}' },
      { provider: 'anthropic', name: 'claude-x', api_key: '${env:KEY}' },
    ],
    [
      { model: 'gemini/gemini-x', base_url: 'localhost:9' },
      { provider: 'google', name: 'gemini-x', base_url: 'localhost:9' },
    ],
    [
      { model: 'claude-x', base_url: 'localhost:9/v1' },
      { provider: 'openai', name: 'claude-x', base_url: 'localhost:9/v1' },
    ],
    ['anthropic/claude-x', undefined],
  ])('the model %j becomes %j', async (llm, model) => {
    const { team } = await crew({ a: member({ llm }) }, { t: task('a') });
    expect(team.agents[0]!.model ?? team.model).toEqual(model);
  });

  test('order becomes edges, placeholders inputs, and crew.py says who does what', async () => {
    const { team, notes } = await example('crewai');
    expect(team).toMatchObject({ name: 'Town guide', lead: 'scout' });
    expect(team.inputs).toEqual({ town: {}, days: {} });
    expect(wiring(team)).toEqual(['scout next planner']);
    expect(team.agents[0]).toMatchObject({ name: 'Scout for {town}', skills: ['web_search'] });
    expect(team.agents[0]!.instructions).toMatch(/ten sights.*\[\{"name"/s);
    expect(team.agents[1]!.instructions).toContain('Make a plan for {days} days.');
    for (const lost of ['note_holidays: No crew lists it', 'TramTimesTool', 'max_rpm', 'gpt-4o'])
      expect(notes.join('\n')).toContain(lost);
  });

  test.each(['', '/config', '/config/agents.yaml', '/config/tasks.yaml', '/crew.py'])(
    'town_guide%s is the same crew',
    async (path) => expect(await example(`crewai/town_guide${path}`)).toEqual(await example('crewai')),
  );

  test('JSONC brings its defaults, from its folder or from any of its files', async () => {
    const { team, notes } = await example('crewai-jsonc');
    expect(team).toMatchObject({ inputs: { month: { default: 'October' } }, limits: { max_rounds: 8 } });
    expect(wiring(team)).toEqual(['buyer next cook']);
    expect(notes).toEqual([expect.stringContaining('custom:prices'), expect.stringContaining('memory')]);
    expect((await example('crewai-jsonc/agents/cook.jsonc')).team).toEqual(team);
  });

  test('an agent that works again is copied, and context adds an edge', async () => {
    const { team } = await crew(
      { a: member(), b: member() },
      { t1: task('a'), t2: task('B'), t3: task('a', { context: ['t1'] }) },
    );
    expect(wiring(team)).toEqual(['a next b', 'b next a_2', 'a next a_2']);
    expect(team.agents.map(({ instructions }) => instructions?.match(/"t\d"/g))).toEqual([
      ['"t1"'],
      ['"t2"'],
      ['"t3"'],
    ]);
  });

  test('tasks that name no agent are kept on the lead, which can ask the others', async () => {
    const { team } = await crew({ user: member(), b: member() }, { t1: task(), t2: task('ghost') });
    expect(team.agents[0]!.instructions).toMatch(/"t1".*"t2"/s);
    expect(wiring(team)).toEqual(['user_2 delegate b']);
  });

  test('a hierarchical crew gets a manager, and a local model is kept', async () => {
    const agents = [member({ name: 'a', llm: { model: 'ollama/qwen3:8b', base_url: 'http://localhost:1' } })];
    const { team } = await one({ 'crew.jsonc': { agents, tasks: [task('a')], process: 'Hierarchical' } });
    expect(wiring(team)).toEqual(['manager delegate a']);
    expect(team.agents[0]!.model).toEqual({
      provider: 'ollama',
      name: 'qwen3:8b',
      base_url: 'http://localhost:1',
    });
  });

  test('any crew keeps every task, and can run', async () => {
    const ids = fc.constantFrom('a', 'b', 'c', 'ghost', undefined);
    const tasks = fc.array(fc.tuple(ids, fc.array(fc.nat(7))), { maxLength: 8 });
    const property = fc.asyncProperty(tasks, fc.boolean(), async (list, allow_delegation) => {
      const entries = list.map(([id, context], at) => [
        `t${at}`,
        task(id, { context: context.map((n) => `t${n}`) }),
      ]);
      const { team, notes } = await crew(
        { a: member(), b: member({ allow_delegation }), c: member() },
        { last: task(), ...Object.fromEntries(entries) },
      );
      expect(JSON.stringify(team).match(/Task \\"/g)).toHaveLength(list.length + 1);
      expect(notes.join()).not.toMatch(/cycle|No edge leads/);
    });
    await fc.assert(property, { seed: 7, numRuns: 30 });
  });
});

describe('AutoGen Studio', () => {
  const part = (kind: string, config: object) => ({ provider: `autogen.${kind}`, config });
  const agent = (name: string, config = {}) => part('AssistantAgent', { name, ...config });
  const team = (kind: string, names: string[], config = {}) =>
    part(kind, { participants: names.map((name) => agent(name)), ...config });
  const graph = (nodes: Record<string, object[]>) =>
    team('GraphFlow', Object.keys(nodes), {
      graph: { nodes: Object.fromEntries(Object.entries(nodes).map(([name, edges]) => [name, { edges }])) },
    });

  test('handoffs become edges, and neither code nor key comes along', async () => {
    const imported = await example('help-desk.json');
    expect(wiring(imported.team)).toEqual(['front_desk handoff billing']);
    expect(imported.team).toMatchObject({
      limits: { max_seconds: 600 },
      agents: [{ description: 'Hears each request first.' }, { abilities: ['ask_user'] }],
    });
    expect(JSON.stringify(imported)).not.toMatch(/not-a-real-key|def find_invoice/);
    expect(imported.notes.join('\n')).toMatch(/API key is dropped.*find_invoice/s);
  });

  test.each([
    ['a round robin', team('RoundRobinGroupChat', ['a', 'b', 'c']), ['a next b', 'b next c']],
    ['a selector', team('SelectorGroupChat', ['a', 'b']), ['selector delegate a', 'selector delegate b']],
    [
      'a join',
      graph({ a: [{ target: 'c' }], b: [{ target: 'c' }], c: [] }),
      ['start next a', 'start next b', 'a next c', 'b next c'],
    ],
    ['a branch', graph({ a: [{ target: 'b', condition: 'yes' }], b: [] }), ['a handoff b']],
    [
      'a loop',
      graph({ a: [{ target: 'b' }], b: [{ target: 'c', condition: 'OK' }, { target: 'a' }], c: [] }),
      ['a review b', 'a next c'],
    ],
    [
      'a team in a team',
      part('RoundRobinGroupChat', {
        participants: [part('SocietyOfMindAgent', { name: 's', team: team('Swarm', ['a']) })],
      }),
      ['s delegate a'],
    ],
    [
      'the early form',
      { team_type: 'RoundRobinGroupChat', participants: [{ name: 'a' }, { name: 'b' }] },
      ['a next b'],
    ],
  ])('%s', async (_, json, edges) => expect(wiring((await one({ 'any.json': json })).team)).toEqual(edges));

  test('tools come in three shapes, and no key stays wherever it stood', async () => {
    const tools = [part('FunctionTool', { name: 'google_search' })];
    const server_params = { command: 'serve', args: [KEY], env: { GITHUB_TOKEN: 'hunter22' } };
    const model_client = part('OpenAIChatCompletionClient', {
      model: 'm',
      base_url: 'https://models.example/v1',
      api_key: 'hunter22',
    });
    const participants = [
      agent('a', { tools, model_client }),
      agent('b', { workbench: part('StaticWorkbench', { tools }), system_message: `Use ${KEY}.` }),
      agent('c', {
        workbench: [part('McpWorkbench', { server_params }), part('StaticWorkbench', { tools })],
      }),
    ];
    const imported = await one({ 't.json': part('RoundRobinGroupChat', { participants }) });
    expect(imported.team.agents.map(({ skills }) => skills)).toEqual([
      ['web_search'],
      ['web_search'],
      ['web_search'],
    ]);
    expect(imported.team.mcp_servers).toMatchObject({
      server_1: { env: { GITHUB_TOKEN: '${secret:GITHUB_TOKEN}' } },
    });
    expect(JSON.stringify(imported)).not.toMatch(new RegExp(`${KEY}|hunter22`));
  });

  test('a gallery gives each of its teams', async () => {
    const teams = ['One', 'Two'].map((label) => ({ ...team('Swarm', ['a']), label }));
    expect((await all({ 'g.json': { components: { teams } } })).map((found) => found.team.name)).toEqual([
      'One',
      'Two',
    ]);
  });
});

describe('Hermes-style folders', () => {
  test('the host of the registry leads, and a skill goes by its attribute', async () => {
    const { team, skill_files } = await example('hermes');
    expect(wiring(team)).toEqual(['editor delegate counter']);
    expect(team.agents[0]).toMatchObject({ id: 'counter', reach: 'registry', skills: ['count_letters'] });
    expect(skill_files).toEqual(['letters.py']);
  });

  test('an empty config.yml is named, and not passed over', async () => {
    const { notes } = await one({ 'a/config.yml': 'agent: { name: A }', 'b/config.yml': '' });
    expect(notes).toContain('b/config.yml: It describes no agent, and is left out.');
  });

  test('two files of one name both stay, and the default provider is the model', async () => {
    const config =
      'llm_provider:\n  default: ollama\n  ollama: { model: m, api_base: "http://localhost:1" }\n';
    const skill = (name: string) => `class S(Skill):\n    name = "${name}"\n`;
    const { team, skill_files } = await one({
      'a/config.yml': config,
      'a/skills/s.py': skill('first'),
      'b/config.yml': config,
      'b/skills/s.py': skill('second'),
      'b/skills/.env': `KEY=${KEY}`,
    });
    expect(team.model).toEqual({ provider: 'ollama', name: 'm', base_url: 'http://localhost:1' });
    expect(team.agents.map(({ skills }) => skills)).toEqual([['first'], ['second']]);
    expect(skill_files).toEqual(['s.py', 'b_s.py']);
  });
});

test.each(['crewai', 'crewai-jsonc', 'hermes'])(
  '%s reads the same zipped, with a BOM, CRLF and capitals',
  async (name) => {
    const tree = await folderTree(`${EXAMPLES}/${name}`);
    const files = tree.paths.map((path): [string, Buffer] => {
      const text = tree
        .read(path)
        .toString()
        .replace(/^( *)(role|agent|description):/gm, (line) => line.toUpperCase());
      return [
        `${name}/${path.replace(/\w+\.ya?ml$/, (file) => file.toUpperCase())}`,
        Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`),
      ];
    });
    expect((await one({ 'a.zip': await zip(new Map(files)) })).team).toEqual((await example(name)).team);
  },
);

test.each<[Record<string, unknown>, string]>([
  [{ 'a.json': '{\n"participants": [' }, 'a.json:2: Syntax error'],
  [{ 'a.json': '['.repeat(100_000) }, 'nested more than 64'],
  [{ 'a.json': { name: 'a package' } }, 'No team was found in a.json'],
  [{ 'a.json': '{ "participants": NaN }' }, 'invalid symbol at "NaN"'],
  [{ 'a.json': '```json\n{}\n```' }, 'Remove the Markdown fence'],
  [{ 'agents.yaml': 'a:\n  role: >\n    One\n\ttwo' }, 'Tabs are not allowed'],
  [{ 'a.json': '' }, 'The file is empty'],
  [{ 'a.json': Buffer.from('\uFEFF{}', 'utf16le') }, 'not UTF-8'],
  [{ 'agents.yaml': 'a: &a [*a]' }, 'contains itself'],
  [{ 'agents.yaml': 'a:\n  role: {topic}' }, '"a.role" must be text'],
  [{ 'tasks.yaml': 't:\n  expected_output: E' }, "only a crew's tasks"],
  [{ 'crew.jsonc': { agents: ['gone'] } }, 'no agents/gone.jsonc'],
  [{ 'a.zip': 'no archive' }, 'cannot be unpacked'],
  [{ '../config.yml': '', b: '' }, 'is not a path inside'],
])('bad input is refused with its cause: %#', (files, cause) => expect(all(files)).rejects.toThrow(cause));

test('a file with any one value replaced is imported or refused, and never crashes', async () => {
  const text = readFileSync(`${EXAMPLES}/help-desk.json`, 'utf8');
  const property = fc.asyncProperty(fc.nat(40), fc.jsonValue({ maxDepth: 2 }), async (place, value) => {
    const json = JSON.parse(text, (_, old) => (place-- === 0 ? value : old));
    await all({ 'a.json': json }).catch((error) => expect(error).toBeInstanceOf(ProblemError));
  });
  await fc.assert(property, { seed: 7, numRuns: 80 });
});
