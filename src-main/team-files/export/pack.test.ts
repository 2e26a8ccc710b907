import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { EXPORT_FORMATS, type ExportFormat } from '../../protocol/team/exchange';
import { EDGE_KINDS, type Team } from '../../protocol/team/team';
import { parseCheck } from '../checks';
import { importTeams } from '../import';
import { teamJsonSchema } from '../json-schema';
import { parseTeam } from '../parse';
import { filesOfImport } from '../place';
import type { Files } from '../tree';
import { zip } from './archive';
import { type Packed, packTeam } from './pack';

const TOKEN = `ghp_${'b2'.repeat(18)}`;
const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'muster-pack-')));
afterAll(() => rmSync(folder, { recursive: true }));
for (const [path, text] of Object.entries({
  'own/tally.py': 'from _sums import add\nAPI_KEY = "abc123abc123"\nclass T(Skill):\n    name = "count"\n',
  'own/_sums.py': `# ${TOKEN} known-value\n`,
  'own/unused.ts': "export default defineSkill({ name: 'unused' });",
  'library/writing/style/SKILL.md': '---\nname: style\n---\nBe brief.',
  'library/writing/style/.env': 'PASSWORD=hunter22',
  'app/top.checks/a.check.yaml': `version: 1\nname: A\ninput: ${TOKEN}\n`,
  'app/top.checks/private.txt': 'Not a check.',
  'app/near.team.yaml': '{ version: 1, name: Near, lead: n, agents: [{ id: n, team: ../far/f.team.yaml }] }',
  'far/f.team.yaml':
    '{ version: 1, name: Far, lead: f, model: { api_key: hunter22 }, agents: [{ id: f, skills: [count] }] }',
  'far/f.checks/b.check.yaml': 'version: 1\nname: B\ninput: Go\n',
  'app/top.checks/a.replies.json': JSON.stringify({ read: 'API_KEY = "abc123abc123"' }),
  'deep/top.team.yaml': '{ version: 1, name: Top, lead: t, agents: [{ id: t, team: parts/mid.team.yaml }] }',
  'deep/parts/mid.team.yaml':
    '{ version: 1, name: Mid, lead: m, agents: [{ id: m, team: ../a/b/low.yaml }] }',
  'deep/a/b/low.yaml': '{ version: 1, name: Low, lead: l, agents: [{ id: l, skills: [count] }] }',
  'deep/a/b/skills/tally.py': 'class T(Skill):\n    name = "count"\n',
  'library/other.py': 'class T(Skill):\n    name = "count"\n',
})) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
}
const around = {
  foldersOf: () => [join(folder, 'own'), join(folder, 'library')],
  secretsOf: () => ['known-value'],
};
const pack = (team: Team, format: ExportFormat) =>
  packTeam({ path: join(folder, 't.team.yaml'), team }, format, around);

const teamOf = (more: object): Team =>
  parseTeam(JSON.stringify({ version: 1, name: 'T', lead: 'a', ...more }), '').team;
const SKILLED = teamOf({ agents: [{ id: 'a', skills: ['count', 'style', 'web_search'] }] });

async function importOf({ file_name, content }: Packed) {
  const bytes = typeof content === 'string' ? Buffer.from(content) : await zip(content);
  return (await importTeams({ files: [{ path: file_name, base64: bytes.toString('base64') }] }))[0]!;
}

test.each<ExportFormat>(['yaml', 'json', 'hermes', 'bundle'])(
  'an import of a %s export is the same team',
  async (format) => {
    const text = fc.option(
      fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('a', ' a\n', 'null', '007')),
      { nil: undefined },
    );
    const model = fc.option(
      fc.record({ provider: fc.constantFrom('ollama', 'openai', 'embedded'), name: text, seed: fc.nat() }),
      { nil: undefined },
    );
    const agent = fc.record({ name: text, description: text, instructions: text, model, 'x-mine': text });
    const ids = ['z', 'a', 'Con', '../up', ' é ', 'skills'];
    const edge = fc.record({
      from: fc.constantFrom(...ids.slice(0, 3)),
      to: fc.constantFrom(...ids.slice(3)),
      kind: fc.constantFrom(...EDGE_KINDS),
    });
    const teams = fc
      .record({
        model,
        sample: text,
        sticky_notes: fc.array(fc.record({ text, position: fc.record({ x: fc.integer(), y: fc.nat() }) })),
        edges: fc.array(edge),
        agents: fc.tuple(...ids.map((id) => agent.map((rest) => ({ id, ...rest })))),
      })
      .map((team) => teamOf({ ...team, inputs: { topic: null }, workspace: './work' }));
    const sample = parseTeam(readFileSync(new URL('../sample.team.yaml', import.meta.url), 'utf8'), '').team;
    const property = fc.asyncProperty(teams, async (team) => {
      expect((await importOf(await pack(team, format))).team).toEqual(team);
    });
    await fc.assert(property, { seed: 7, numRuns: 10, examples: [[sample], [SKILLED]] });
  },
);

test('a bundle holds the skills in use and their helpers, and no place on this machine', async () => {
  const packed = await pack({ ...SKILLED, workspace: '/home/me/work' }, 'bundle');
  const { team, skill_files } = await importOf(packed);
  expect(skill_files.toSorted()).toEqual(['_sums.py', 'tally.py', 'writing/style/SKILL.md']);
  expect(team).toEqual(SKILLED);
  expect(packed.notes.join('\n')).toMatch(/\.env is left out.*workspace.*tally\.py held a key/s);
});

test.each<ExportFormat>(['bundle', 'hermes'])(
  'checks and inner teams go through a %s export',
  async (format) => {
    const team = teamOf({ agents: [{ id: 'a' }, { id: 'desk', team: './near.team.yaml' }] });
    const packed = await packTeam({ path: join(folder, 'app/top.team.yaml'), team }, format, around);
    const imported = await importOf(packed);
    expect(imported.team).toEqual(team);
    const files = filesOfImport(imported, 'new.yaml');
    expect([...files.keys()].toSorted()).toEqual([
      'near.team.yaml',
      'new.checks/a.check.yaml',
      'new.checks/a.replies.json',
      'new.yaml',
      'teams/far/far.checks/b.check.yaml',
      'teams/far/far.team.yaml',
      'teams/far/skills/_sums.py',
      'teams/far/skills/tally.py',
    ]);
    expect(String(files.get('near.team.yaml'))).toContain('team: teams/far/far.team.yaml');
    expect([...(packed.content as Files).values()].join()).not.toMatch(
      new RegExp(`hunter22|abc123|${TOKEN}`),
    );
    expect(parseCheck(String(files.get('new.checks/a.check.yaml')), '').input).toBe('[secret]');
    expect(() => filesOfImport(imported, 'Near.team.yaml')).toThrow('Choose another name');
  },
);

test('an inner team that is missing, or outside what was chosen, is named', async () => {
  const team = teamOf({ agents: [{ id: 'a', team: '../gone.team.yaml' }] });
  await expect(pack(team, 'bundle')).rejects.toThrow('"a" stands for the team ../gone.team.yaml');
  expect((await pack(team, 'yaml')).notes.join()).toContain('A bundle holds them');
  const [near] = await importTeams({ paths: [join(folder, 'app/near.team.yaml')] });
  expect(near).toMatchObject({ other_files: [], notes: [expect.stringContaining('does not come along')] });
});

test('a team file that is chosen by itself brings its inner teams from any folder below it', async () => {
  const [top] = await importTeams({ paths: [join(folder, 'deep/top.team.yaml')] });
  expect(top!.other_files).toEqual(['parts/mid.team.yaml', 'a/b/low.yaml', 'a/b/skills/tally.py']);
});

test('prose loses the keys that a run’s export loses, and a name in code stays', async () => {
  const instructions = `Send Bearer ${'x9'.repeat(12)} to postgres://me:postgres@db, with sk_learn_model_v2_final.`;
  const { team } = await importOf(await pack(teamOf({ agents: [{ id: 'a', instructions }] }), 'yaml'));
  expect(team.agents[0]!.instructions).toBe(
    'Send Bearer ${secret:TOKEN} to postgres://me:${secret:PASSWORD}@db, with sk_learn_model_v2_final.',
  );
});

test('what is edited in exported folders counts', async () => {
  const packed = await pack({ ...SKILLED, model: { name: 'old' } }, 'hermes');
  const files = packed.content as Files;
  const edited = String(files.get('a/config.yml'))
    .replace('model: old', 'model: new')
    .replace('name: a', 'name: Ada');
  files.set('a/config.yml', Buffer.from(edited));
  expect((await importOf(packed)).team.agents[0]).toMatchObject({ name: 'Ada', model: { name: 'new' } });
});

test.each(EXPORT_FORMATS)('a %s export holds no secret', async (format) => {
  const team = teamOf({
    model: { api_key: 'hunter22', base_url: 'https://me:hunter22@models.example' },
    mcp_servers: { s: { command: 'serve', args: ['--token', 'hunter22'], env: { ANY: TOKEN } } },
    agents: [{ ...SKILLED.agents[0], name: `A ${TOKEN}`, instructions: 'Send known-value.' }],
  });
  const { content, notes } = await pack(team, format);
  const everything = typeof content === 'string' ? content : [...content.values()].join();
  expect(everything).toContain('secret');
  expect(everything + notes.join()).not.toMatch(new RegExp(`hunter22|known-value|abc123|${TOKEN}`));
});

test('in Mermaid, a name stays text', async () => {
  const team = teamOf({
    agents: [{ id: 'a', name: '"] <b>\n%%' }, { id: 'end' }],
    edges: [{ from: 'a', to: 'end', kind: 'next' }],
  });
  expect((await pack(team, 'mermaid')).content).toBe(
    'flowchart LR\n  a1(["#34;#93; #60;b#62; #37;#37; (lead)"])\n  a2["end"]\n  a1 ==>|next| a2\n',
  );
});

test('the published JSON Schema is current (`npm run schema` writes it)', () =>
  expect(teamJsonSchema()).toMatchFileSnapshot('../../../schema/team.schema.json'));
