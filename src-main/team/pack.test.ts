import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { EXPORT_FORMATS, type ExportFormat } from '../protocol/exchange';
import { EDGE_KINDS, type Team } from '../protocol/team';
import { zip } from './archive';
import { importTeams } from './import';
import { teamJsonSchema } from './json-schema';
import { type Packed, packTeam } from './pack';
import { parseTeam } from './parse';
import type { Files } from './tree';

const TOKEN = `ghp_${'b2'.repeat(18)}`;
const folder = mkdtempSync(join(tmpdir(), 'muster-pack-'));
afterAll(() => rmSync(folder, { recursive: true }));
for (const [path, text] of Object.entries({
  'own/tally.py': 'from _sums import add\nAPI_KEY = "abc123abc123"\nclass T(Skill):\n    name = "count"\n',
  'own/_sums.py': `# ${TOKEN} known-value\n`,
  'own/unused.ts': "export default defineSkill({ name: 'unused' });",
  'library/writing/style/SKILL.md': '---\nname: style\n---\nBe brief.',
  'library/writing/style/.env': 'PASSWORD=hunter22',
  'library/other.py': 'class T(Skill):\n    name = "count"\n',
})) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
}
const around = { folders: [join(folder, 'own'), join(folder, 'library')], secrets: ['known-value'] };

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
        edges: fc.array(edge),
        agents: fc.tuple(...ids.map((id) => agent.map((rest) => ({ id, ...rest })))),
      })
      .map((team) => teamOf({ ...team, inputs: { topic: null }, workspace: './work' }));
    const sample = parseTeam(readFileSync(new URL('sample.team.yaml', import.meta.url), 'utf8'), '').team;
    const property = fc.asyncProperty(teams, async (team) => {
      expect((await importOf(await packTeam(team, format, around))).team).toEqual(team);
    });
    await fc.assert(property, { seed: 7, numRuns: 10, examples: [[sample], [SKILLED]] });
  },
);

test('a bundle holds the skills in use and their helpers, and no place on this machine', async () => {
  const packed = await packTeam({ ...SKILLED, workspace: '/home/me/work' }, 'bundle', around);
  const { team, skill_files } = await importOf(packed);
  expect(skill_files.toSorted()).toEqual(['_sums.py', 'tally.py', 'writing/style/SKILL.md']);
  expect(team).toEqual(SKILLED);
  expect(packed.notes.join('\n')).toMatch(/workspace.*tally\.py held a key.*\.env is left out/s);
});

test('what is edited in exported folders counts', async () => {
  const packed = await packTeam({ ...SKILLED, model: { name: 'old' } }, 'hermes', around);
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
  const { content, notes } = await packTeam(team, format, around);
  const everything = typeof content === 'string' ? content : [...content.values()].join();
  expect(everything).toContain('secret');
  expect(everything + notes.join()).not.toMatch(new RegExp(`hunter22|known-value|abc123|${TOKEN}`));
});

test('in Mermaid, a name stays text', async () => {
  const team = teamOf({
    agents: [{ id: 'a', name: '"] <b>\n%%' }, { id: 'end' }],
    edges: [{ from: 'a', to: 'end', kind: 'next' }],
  });
  expect((await packTeam(team, 'mermaid', around)).content).toBe(
    'flowchart LR\n  a1(["#34;#93; #60;b#62; #37;#37; (lead)"])\n  a2["end"]\n  a1 ==>|next| a2\n',
  );
});

test('the published JSON Schema is current (`npm run schema` writes it)', () =>
  expect(teamJsonSchema()).toMatchFileSnapshot('../../schema/team.schema.json'));
