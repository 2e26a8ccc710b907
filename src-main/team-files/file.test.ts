import {
  lstatSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { needs } from '../../e2e/kit/system';
import type { Team } from '../protocol/team/team';
import { exportTeam } from './export/runnable-file';
import { readTeamFile, writeTeamFile } from './file';
import { parseTeam } from './parse';
import { rewriteTeam } from './save/rewrite';

const SAMPLE = readFileSync(new URL('sample.team.yaml', import.meta.url), 'utf8');
const sample = () => parseTeam(SAMPLE, '').team;
const withCode = (code: string) => ({ problem: { code } });

let folder: string;
let path: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'muster-team-'));
  path = join(folder, 'a.team.yaml');
});
afterEach(() => rmSync(folder, { recursive: true }));

async function edit(text: string, change: (team: Team) => unknown) {
  writeFileSync(path, text);
  const { team, revision } = await readTeamFile(path);
  change(team);
  const saved = await writeTeamFile(path, team, revision);
  expect(saved.team).toEqual(team);
  expect(await readTeamFile(path)).toEqual(saved);
  return readFileSync(path, 'utf8');
}

test.each([
  ['as it is', SAMPLE],
  ['with CRLF', SAMPLE.replaceAll('\n', '\r\n')],
  ['with a key in capitals', SAMPLE.replace('position', 'Position')],
  ['with lists at the margin', SAMPLE.replace(/^agents:[^]*/m, (rest) => rest.replace(/^ {2}/gm, ''))],
])('moving an agent changes one number of the file %s', async (_, text) => {
  expect(await edit(text, (team) => (team.agents[1].position!.x = 40))).toBe(text.replace('x: 0', 'x: 40'));
});

test('a removed agent takes its own comment along, and no other', async () => {
  const text = await edit(SAMPLE, (team) => {
    team.agents.shift();
    Object.assign(team, { lead: 'coder', edges: [] });
  });
  expect(text).not.toContain('# The lead.');
  expect(text).toContain('  # Reads the web.\n  - id: researcher');
  expect(text).toContain('lead: coder # the agent the user talks to');
});

test('an edit to an anchored or merged value changes no other agent', async () => {
  const text = `# Kept.
version: 1
name: T
lead: a
agents:
  - { id: a, model: &m { name: x, seed: 1 } }
  - { id: b, model: *m }
  - { id: c, model: { <<: *m } }
`;
  expect(await edit(text, (team) => (team.name = 'U'))).toBe(text.replace('name: T', 'name: U'));
  expect(await edit(text, (team) => (team.agents[0].model!.name = 'y'))).toContain('# Kept.');
  expect(await edit(text, (team) => delete team.agents[2].model!.seed)).toContain('# Kept.');
  expect(await edit(text, (team) => (team.lead = team.agents.splice(0, 1) && 'b'))).toContain('# Kept.');
});

test('JSON stays JSON, with its indent and key order', async () => {
  path = join(folder, 'a.team.json');
  const team = { agents: [{ id: 'a' }], name: 'T', lead: 'a', version: 1, 'x-own': [null] };
  const text = await edit(JSON.stringify(team, null, 4), (read) => (read.name = 'U'));
  expect(text).toBe(`${JSON.stringify({ ...team, name: 'U' }, null, 4)}\n`);
});

test('a new file never replaces one', async () => {
  const empty: Team = { version: 1, name: 'New', lead: '', agents: [], edges: [] };
  expect((await writeTeamFile(path, empty, null)).issues).toMatchObject([{ severity: 'blocking' }]);
  await expect(writeTeamFile(path, sample(), null)).rejects.toMatchObject(withCode('conflict'));
  expect((await readTeamFile(path)).team).toEqual(empty);
});

test('a team drawn from nothing is written like an export', async () => {
  const text = await edit('version: 1\nname: New\nlead: ""\nagents: []\nedges: []\n', (team) =>
    Object.assign(team, { lead: 'pm', agents: sample().agents, edges: sample().edges }),
  );
  expect(text).toBe(exportTeam(parseTeam(text, '').team, 'yaml'));
});

test('of two saves from one revision, the second is a conflict', async () => {
  const { team, revision } = await writeTeamFile(path, sample(), null);
  const saves = await Promise.allSettled(
    ['A', 'B'].map((name) => writeTeamFile(path, { ...team, name }, revision)),
  );
  expect(saves).toMatchObject([{ status: 'fulfilled' }, { reason: withCode('conflict') }]);
  expect((await readTeamFile(path)).team.name).toBe('A');
  expect(readdirSync(folder)).toEqual(['a.team.yaml']);
});

test('a broken team is not written, and a broken file is not written over', async () => {
  const { team, revision } = await writeTeamFile(path, sample(), null);
  await expect(writeTeamFile(path, { ...team, agents: team.agents.slice(0, 1) }, revision)).rejects.toThrow(
    'not saved. Unknown agent',
  );
  expect((await readTeamFile(path)).revision).toBe(revision);
  writeFileSync(path, 'agents: [');
  await expect(writeTeamFile(path, team, revision)).rejects.toMatchObject(withCode('team_invalid'));
  expect(readFileSync(path, 'utf8')).toBe('agents: [');
});

test('a save goes through a symbolic link', async () => {
  needs('symbolic links');
  writeFileSync(join(folder, 'real.yaml'), '');
  symlinkSync(join(folder, 'real.yaml'), path);
  await edit(SAMPLE, (team) => (team.name = 'Linked'));
  expect(lstatSync(path).isSymbolicLink()).toBe(true);
});

test('what cannot be read is named', async () => {
  await expect(readTeamFile(path)).rejects.toMatchObject(withCode('not_found'));
  await expect(readTeamFile(folder)).rejects.toThrow('is not a file');
  writeFileSync(path, SAMPLE.replace('Research', 'Café'), 'latin1');
  await expect(readTeamFile(path)).rejects.toThrow('not UTF-8');
});

const awkward = fc.constantFrom(
  '007',
  'null',
  'yes',
  '~',
  '- a',
  'a: b',
  ' a ',
  '#',
  '*a',
  '\n',
  '\r\n',
  '\t',
  '$&',
  '---',
);
const prose = fc
  .array(fc.oneof(awkward, fc.string({ unit: 'binary', maxLength: 8 })), { maxLength: 4 })
  .map((parts) => parts.join(''));
const agent = fc.record(
  {
    name: prose,
    instructions: prose,
    skills: fc.array(prose, { maxLength: 3 }),
    position: fc.record({ x: fc.integer(), y: fc.integer() }),
  },
  { requiredKeys: [] },
);
const teams = fc
  .tuple(
    fc.shuffledSubarray(['pm', 'researcher', 'coder', '007', 'true', 'a b', '研究'], { minLength: 1 }),
    fc.array(agent, { minLength: 7, maxLength: 7 }),
    fc.constantFrom('delegate', 'review'),
  )
  .map(([ids, agents, kind]): Team =>
    JSON.parse(
      JSON.stringify({
        ...sample(),
        lead: ids[0],
        agents: ids.map((id, index) => ({ id, ...agents[index] })),
        edges: ids.slice(1).map((to) => ({ from: ids[0], to, kind })),
      }),
    ),
  );

test('any team reads back from its exports', () => {
  const property = fc.property(teams, fc.constantFrom('yaml', 'json'), (team, format) => {
    expect(parseTeam(exportTeam(team, format), '').team).toEqual(team);
  });
  fc.assert(property, { seed: 2, numRuns: 200 });
});

test('any series of edits reads back, and keeps the comments on what it left alone', () => {
  const property = fc.property(fc.array(teams, { minLength: 1, maxLength: 3 }), (edits) => {
    let text = SAMPLE;
    for (const team of edits) {
      text = rewriteTeam(text, parseTeam(text, '').team, team, 'yaml');
      expect(parseTeam(text, '').team).toEqual(team);
      expect(text).toContain('  provider: ollama           # ollama | openai | embedded\n');
    }
  });
  fc.assert(property, { seed: 3, numRuns: 100 });
});

test('an undone deletion brings its comments back, but undoes no comment that was written since', async () => {
  const text = 'version: 1\nname: T\nlead: a\nagents:\n  - id: a\n  # Why b is here.\n  - id: b # Cheap.\n';
  writeFileSync(path, text);
  const { team } = await readTeamFile(path);
  const save = async (next: Team) =>
    (await writeTeamFile(path, next, (await readTeamFile(path)).revision)).text;
  const alone = { ...team, agents: team.agents.slice(0, 1) };
  expect(await save(alone)).not.toContain('Cheap');
  await save({ ...alone, name: 'Other' });
  expect(await save(team)).toBe(text);

  writeFileSync(path, `# Newer.\n${await save(alone)}`);
  expect(await save(team)).toBe(`# Newer.\n${text}`);
});

const COMMENTED = `version: 1
name: T
lead: a
mcp_servers:
  # The first server.
  one: { command: x }
  # The second.
  two:
    command: y # Its program.
  three: { command: z }
agents:
  # The lead.
  - id: a
    skills:
      - one.find # To look.
      - two.send # To tell.

  # Why b is here.
  - id: b   # Cheap.
    instructions: >
      Folded
      by hand.
  - id: c
edges:
  # Asks first.
  - { from: a, to: b }
  - { from: a, to: b, kind: review } # Then checks.
sticky_notes:
  - { text: One, position: { x: 0, y: 0 } } # Mine.
  - { text: Two, position: { x: 0, y: 9 } } # Yours.
`;

test.each<[string, (team: Team) => Partial<Team>]>([
  ['an agent and all edges', ({ agents }) => ({ agents: agents.toSpliced(1, 1), edges: [] })],
  ['the lead', ({ agents }) => ({ agents: agents.slice(1), edges: [], lead: '' })],
  ['one of two edges with the same ends', ({ edges }) => ({ edges: edges.slice(1) })],
  ['a note', ({ sticky_notes }) => ({ sticky_notes: sticky_notes!.slice(1) })],
  ['all notes', () => ({ sticky_notes: undefined })],
  [
    'a server and its tool',
    ({ mcp_servers, agents }) => ({
      mcp_servers: { one: mcp_servers!.one!, three: mcp_servers!.three! },
      agents: agents.with(0, { id: 'a', skills: ['one.find'] }),
    }),
  ],
])('after other edits, here and elsewhere, %s comes back as it was written', async (_, remove) => {
  writeFileSync(path, COMMENTED);
  const { team } = await readTeamFile(path);
  const save = async (next: Team) =>
    (await writeTeamFile(path, next, (await readTeamFile(path)).revision)).text;
  await save({ ...team, ...remove(team) });
  writeFileSync(path, `# Newer.\n${await save({ ...team, ...remove(team), name: 'Other' })}`);
  expect(await save({ ...team, name: 'Other' })).toBe(
    `# Newer.\n${COMMENTED.replace('name: T', 'name: Other')}`,
  );
});
