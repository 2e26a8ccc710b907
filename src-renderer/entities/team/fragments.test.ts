import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkTeam } from '@domain/team/check';
import { MAX } from '@protocol/limits';
import { Team } from '@protocol/team/team';
import {
  fragmentOf,
  insertFragment,
  readFragment,
  removeNodes,
  textOfFragment,
  withFullTeamPath,
  withRelativeTeamPath,
  withoutServers,
} from './fragments';
import { AGENT_SIZE, placeAgents } from './layout';
import { STARTER } from './presets';

const { lead, agents, edges } = STARTER;
const TEAM: Team = {
  version: 1,
  name: 'Team',
  lead,
  agents,
  edges,
  sticky_notes: [{ text: 'Mind the budget', position: { x: 0, y: -200 } }],
};
const EMPTY: Team = { version: 1, name: 'Team', lead: '', agents: [], edges: [] };
const copied = (team: Team, ids: string[], notes: number[] = []) =>
  textOfFragment(fragmentOf(team, { agents: ids, notes }));

test('a pasted part keeps its inner edges, under ids and names of its own', () => {
  const once = insertFragment(TEAM, readFragment(copied(TEAM, ['pm', 'coder'], [0])));
  const twice = insertFragment(once, readFragment(copied(once, ['coder2'])));
  expect(twice.agents.slice(4).map(({ id, name }) => `${id} ${name}`)).toEqual([
    'pm2 Project Manager 2',
    'coder2 Coder 2',
    'coder3 Coder 3',
  ]);
  expect(twice.edges.slice(3)).toEqual([
    { from: 'pm2', to: 'coder2', kind: 'delegate', share_context: true },
  ]);
  expect(twice.sticky_notes).toHaveLength(2);
});

test('a paste brings the inputs that its agents name, and changes none that the team has', () => {
  const inputs = { town: null, days: { default: '3' }, unused: null };
  const from = { ...EMPTY, lead: 'a', inputs, agents: [{ id: 'a', instructions: '{days} in {town}' }] };
  const into = { ...TEAM, inputs: { days: { default: '7' } } };
  expect(insertFragment(into, readFragment(copied(from, ['a']))).inputs).toEqual({
    town: null,
    days: { default: '7' },
  });
});

test('a node stands for the same team wherever it is pasted', () => {
  const node = withFullTeamPath({ id: 'a', team: 'inner.team.yaml' }, '/teams/one/one.team.yaml');
  expect(
    ['/teams/one/two.team.yaml', '/teams/top.team.yaml', '/far/far.team.yaml'].map(
      (path) => withRelativeTeamPath(node, path).team,
    ),
  ).toEqual(['inner.team.yaml', 'one/inner.team.yaml', '/teams/one/inner.team.yaml']);
});

test('in an empty team, the pasted agent that nobody asks leads', () => {
  const reversed = { ...TEAM, agents: agents.toReversed() };
  expect(insertFragment(EMPTY, fragmentOf(reversed, { agents: ['writer', 'pm'], notes: [] })).lead).toBe(
    'pm',
  );
});

test('no series of pastes and deletions gives a refused team, or covers an agent', () => {
  const gesture = fc.tuple(fc.boolean(), fc.array(fc.nat(), { minLength: 1, maxLength: 4 }));
  fc.assert(
    fc.property(fc.array(gesture, { maxLength: 12 }), (series) => {
      let team = TEAM;
      for (const [pastes, picks] of series) {
        const source = team.agents.length > 0 ? team : TEAM;
        const ids = picks.map((at) => source.agents[at % source.agents.length].id);
        team = pastes
          ? insertFragment(team, readFragment(copied(source, ids, [0])))
          : removeNodes(team, { agents: ids, notes: [0] });
        expect(checkTeam(Team.parse(team)).filter(({ severity }) => severity === 'broken')).toEqual([]);
        const places = placeAgents(team).map(({ position }) => position);
        const covers = places.filter((a) =>
          places.some(
            (b) =>
              a !== b && Math.abs(a.x - b.x) < AGENT_SIZE.width && Math.abs(a.y - b.y) < AGENT_SIZE.height,
          ),
        );
        expect(covers).toEqual([]);
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('a copy holds no secret, and an agent from elsewhere names no server', () => {
  const model = { name: 'big', base_url: 'http://127.0.0.1:1', api_key: 'sk-plain' };
  const agent = { id: 'a', model, skill_settings: { web_search: { key: '${secret:KEY}' } } };
  expect(copied({ ...EMPTY, lead: 'a', agents: [agent] }, ['a'])).not.toContain('sk-plain');
  expect(withoutServers(agent)).toEqual({ id: 'a', model: { name: 'big' } });
});

test('other text is refused with its cause, and a BOM and CRLF are no cause', () => {
  const text = copied(TEAM, ['pm', 'coder']);
  expect(readFragment(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(readFragment(text));
  for (const other of ['', 'hello', '[]', JSON.stringify(EMPTY)])
    expect(() => readFragment(other)).toThrow('holds no agents');
  expect(() => readFragment(text.replace('"to": "coder"', '"to": "ghost"'))).toThrow('Unknown agent "ghost"');
  const full = { ...EMPTY, agents: Array.from({ length: MAX.agents }, (_, at) => ({ id: `a${at}` })) };
  expect(() => insertFragment(full, readFragment(text))).toThrow('at most 500 agents');
});
