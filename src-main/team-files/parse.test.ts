import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ProblemError } from '../domain/problem';
import { anchored } from './copy';
import { exportTeam } from './export/runnable-file';
import { parseTeam } from './parse';

const SAMPLE = readFileSync(new URL('sample.team.yaml', import.meta.url), 'utf8');
const HEAD = 'version: 1\nname: T\nlead: a\n';
const ONE = `${HEAD}agents:\n  - id: a\n`;
const parse = (text: string) => parseTeam(text, 't.yaml');

describe('a file as people save or type it gives the same team', () => {
  test.each([
    ['a BOM', `\uFEFF${SAMPLE}`],
    ['CRLF', SAMPLE.replaceAll('\n', '\r\n')],
    ['document markers', `---\n${SAMPLE}---\n`],
    ['keys in capitals', SAMPLE.replace(/^[ -]*\w+:/gm, (key) => key.toUpperCase())],
    ['keys in camel case', SAMPLE.replace('base_url', 'baseUrl').replace('max_depth', 'maxDepth')],
    ['values in another case', SAMPLE.replace(': ollama', ': Ollama').replace(': delegate', ': DELEGATE')],
    [
      'references in another case',
      SAMPLE.replace('lead: pm', 'lead: PM').replace('to: coder', 'to: " Coder"'),
    ],
    ['empty values', SAMPLE.replace('- id: coder', '-\n  - id: coder\n    skills:\n    model: ~')],
    ['numbers in quotes', SAMPLE.replace('version: 1', 'version: "1"').replace('y: 200', "y: '200'")],
    ['JSON with tabs', JSON.stringify(parse(SAMPLE).team, null, '\t')],
  ])('%s', (_, text) => {
    const { team, issues } = parse(text);
    expect(text).not.toBe(SAMPLE);
    expect(team).toEqual(parse(SAMPLE).team);
    expect(issues).toEqual([]);
  });
});

test('ids and names that look like numbers or truth values stay as written', () => {
  const { team } = parse('version: 1\nname: 1.10\nlead: 007\nagents: [{ id: 007, name: True }]');
  expect(team).toMatchObject({ name: '1.10', lead: '007', agents: [{ id: '007', name: 'True' }] });
});

test('anchors and merge keys share settings among hundreds of agents', () => {
  const agents = Array.from({ length: 400 }, (_, n) => `  - { id: b${n}, model: { seed: ${n}, <<: *m } }\n`);
  const { team } = parse(`x-model: &m { Name: 3, seed: 1 }\n${ONE}${agents.join('')}`);
  expect(team.agents[400].model).toEqual({ name: '3', seed: 399 });
});

const laughs = Array.from({ length: 12 }, (_, n) => `x-${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]\n`);

test.each(
  [
    ['', 't.yaml:1: The file is empty.'],
    ['- a\n- b', 't.yaml:1: This is not a team file'],
    [`${ONE}    name: Lead: the boss\n`, /^t.yaml:6: Syntax error: .* in quotes/],
    [`${ONE}\tname: x\n`, 't.yaml:6: Syntax error'],
    ['{ "version": 1,\n "name": "T"\n', 't.yaml:2: Syntax error'],
    [`\`\`\`yaml\n${ONE}\`\`\`\n`, 't.yaml:1: Syntax error: Remove the Markdown fence'],
    [ONE.replace(' ', '\u00a0'), 't.yaml:1: Syntax error: This line has a no-break space'],
    [`${ONE}---\n${ONE}`, 't.yaml:6: A second document'],
    [`${ONE}Name: again\n`, 't.yaml:6: The key "name" is given twice.'],
    ['name: T\nversion: 2\nfuture: true\n', 't.yaml:2: The file has version 2, which is newer'],
    [`${HEAD}agent:\n  - id: a\n`, 't.yaml:4: "agents" is missing. Is "agent" meant to be it?'],
    [`${ONE}  - name: B\n`, 't.yaml:6: "agents[1].id" is missing.'],
    [`${ONE}    skills: web_search\n`, 't.yaml:6: "agents[0].skills" must be a list.'],
    [
      `${ONE}model:\n  provider: olama\n`,
      't.yaml:7: "model.provider" must be one of embedded, ollama, openai,',
    ],
    [`${ONE}limits:\n  max_depth: 0\n`, 't.yaml:7: "limits.max_depth" must be more than 0.'],
    [`${ONE}mcp_servers:\n  files: { args: [x] }\n`, 't.yaml:7: "mcp_servers.files" needs a "command"'],
    [`${ONE}  - id: A\n`, 't.yaml:6: Duplicate agent id "A".'],
    [`${ONE}edges:\n  - from: a\n    to: ghost\n`, 't.yaml:8: Unknown agent "ghost" in an edge.'],
    [`${ONE}x-a: *nothing\n`, 't.yaml:6: The alias *nothing has no anchor'],
    [`${ONE}x-a: &a [*a]\n`, 't.yaml:6: Runaway aliases'],
    [`${ONE}x-0: &a0 ha\n${laughs.join('')}`, /^t.yaml:\d+: Runaway aliases/],
    [`${ONE}x-0: &a ${'ha'.repeat(50_000)}\nx-1: [${Array(500).fill('*a')}]`, 't.yaml:7: Runaway aliases'],
    [`${ONE}x-a: ${'['.repeat(1_000_000)}`, 't.yaml:6: Values are nested more than 64 levels'],
    [`${ONE}#${'x'.repeat(3_000_000)}`, 't.yaml:1: The file is larger than 2 MiB.'],
  ].map(([text, message]) => ({ text: String(text), message })),
)('refuses with $message', ({ text, message }) => {
  expect(() => parse(text)).toThrow(message);
});

test('an unknown key is kept, with a warning that names its line and the near key', () => {
  const { team, issues } = parse(`${ONE}    instuctions: Be brief.\n    constructor: 1\n`);
  expect(team.agents[0]).toHaveProperty('instuctions', 'Be brief.');
  expect(issues).toMatchObject([
    { severity: 'warning', line: 6, agent_id: 'a', message: expect.stringContaining('mean "instructions"') },
    { line: 7, message: 'Unknown key "constructor" has no effect.' },
  ]);
});

describe('secrets', () => {
  test.each([
    '    skill_settings: { web_search: { apiKey: hunter2 } }',
    'model: { api_key: hunter2 }',
    'model: { base_url: "me:hunter2@example.com:11434" }',
    'mcp_servers: { a: { command: x, env: { GITHUB_TOKEN: hunter2 } } }',
    'mcp_servers: { a: { command: x, env: { PGPASSWORD: hunter2 } } }',
    'mcp_servers: { a: { command: x, args: ["postgres://me:p@hunter2@db/x"] } }',
    'mcp_servers: { a: { command: x, args: [--api-key, hunter2] } }',
    'mcp_servers: { a: { command: x, args: [--token=hunter2] } }',
    'mcp_servers: { a: { command: x, args: [--header, "Authorization: Bearer hunter2"] } }',
    'mcp_servers: { a: { url: "https://example.com/?a=1&api_key=hunter2" } }',
    'mcp_servers: { a: { url: x, headers: { Authorization: Bearer hunter2 } } }',
  ])('block a run and stay out of exports: %s', (line) => {
    const { team, issues } = parse(`${ONE}${line}\n`);
    expect(issues[0]).toMatchObject({
      severity: 'blocking',
      line: 6,
      message: expect.stringContaining('${env:NAME}'),
    });
    expect(JSON.stringify(issues)).not.toContain('hunter2');
    for (const format of ['yaml', 'json'] as const) {
      const exported = exportTeam(team, format);
      expect(exported).not.toContain('hunter2');
      expect(parse(exported).issues.filter(({ severity }) => severity === 'blocking')).toEqual([]);
    }
  });

  test.each([
    'limits: { max_tokens: 5 }',
    '    instructions: "Connect as postgres://me:example@db"',
    '    skill_settings: { s: { api_key: "${secret:K}", sort_key: date, token: "" } }',
    'mcp_servers: { a: { url: "https://${env:U}:${env:P}@example.com:8443/@me" } }',
    'mcp_servers: { a: { url: x, headers: { Authorization: "Bearer ${env:T}" } } }',
    'mcp_servers: { a: { command: npx, args: [--no-auth, ./folder, "@scope/server@1"] } }',
  ])('are not seen in %s', (line) => {
    const { team, issues } = parse(`${ONE}${line}\n`);
    expect(issues).toEqual([]);
    expect(JSON.parse(exportTeam(team, 'json'))).toEqual(team);
  });
});

test('a damaged file gives a team, or a refusal with a line that the file has', () => {
  const piece = fc.oneof(
    fc.constantFrom(...'\n\t:-[]{}&*!|>\'"#?%', '<<: ', '&a ', '*a', '!!set ', '!!omap ', '!!binary '),
    fc.string(),
  );
  const damage = fc.array(fc.tuple(fc.nat(SAMPLE.length), fc.nat(20), piece), { maxLength: 4 });
  const property = fc.property(damage, (edits) => {
    const text = edits.reduce((all, [at, cut, put]) => all.slice(0, at) + put + all.slice(at + cut), SAMPLE);
    try {
      expect(parse(text).team.version).toBe(1);
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      expect(error.problem.code).toBe('team_invalid');
      expect(Number(/^t\.yaml:(\d+): \S/.exec(error.message)?.[1])).toBeLessThanOrEqual(
        text.split('\n').length,
      );
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("an MCP server's folder is a known key, and is relative to the team's file", () => {
  const servers = '{ near: { command: x, cwd: tools }, here: { command: x } }';
  const text = `{ version: 1, name: T, lead: a, agents: [{ id: a }], mcp_servers: ${servers} }`;
  const { team, issues } = parseTeam(text, 't.team.yaml');
  expect(issues).toEqual([]);
  expect(anchored(team, '/teams/t.team.yaml').mcp_servers).toMatchObject({
    near: { cwd: resolve('/teams/tools') },
    here: { cwd: resolve('/teams') },
  });
});
