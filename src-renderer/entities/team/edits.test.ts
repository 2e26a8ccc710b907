import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkTeam } from '@domain/team/check';
import { Team } from '@protocol/team/team';
import { addAgent, connect, removeAgent, removeEdge, restoreRemoved } from './edits';
import { AGENT_SIZE, placeAgents } from './layout';
import { PRESETS, STARTER } from './presets';

const EMPTY: Team = { version: 1, name: 'Team', lead: '', agents: [], edges: [] };
const gestures = fc.array(
  fc.tuple(fc.constantFrom('add', 'add', 'wire', 'wire', 'drop', 'cut', 'undo'), fc.nat(), fc.nat()),
  { maxLength: 40, size: 'max' },
);

test('no series of gestures gives a team that its file would refuse', () => {
  fc.assert(
    fc.property(gestures, (series) => {
      let [team, before, after] = [EMPTY, EMPTY, EMPTY];
      for (const [gesture, a, b] of series) {
        const id = (at: number) => team.agents[at % team.agents.length]?.id ?? '';
        if (gesture === 'add') team = addAgent(team, PRESETS[a % PRESETS.length]);
        else if (gesture === 'wire') team = connect(team, id(a), id(b));
        else if (gesture === 'undo') team = restoreRemoved(team, before, after);
        else {
          before = team;
          team = after = gesture === 'drop' ? removeAgent(team, id(a)) : removeEdge(team, a % 3);
        }
        expect(checkTeam(Team.parse(team)).filter(({ severity }) => severity === 'broken')).toEqual([]);
        expect(new Set(team.edges.map((edge) => JSON.stringify(edge))).size).toBe(team.edges.length);
      }
    }),
    { seed: 1 },
  );
});

test('what is restored after another edit takes its old place', () => {
  const before = { ...EMPTY, ...STARTER };
  for (const { id } of before.agents) {
    const after = removeAgent(before, id);
    expect(restoreRemoved(after, before, after)).toBe(before);
    const { agents, edges, name } = restoreRemoved({ ...after, name: 'Other' }, before, after);
    expect([agents.map((one) => one.id), edges, name]).toEqual([
      before.agents.map((one) => one.id),
      before.edges,
      'Other',
    ]);
  }
});

test('the starter team has no issues', () => {
  expect(checkTeam({ ...EMPTY, ...STARTER })).toEqual([]);
});

test('laid-out agents cover no other, and placed ones stay', () => {
  const position = fc.option(
    fc.record({ x: fc.integer({ min: -300, max: 600 }), y: fc.integer({ min: -300, max: 600 }) }),
    { nil: undefined, freq: 2 },
  );
  const ids = ['constructor', '__proto__', 'a', 'b', 'c', 'd'];
  const edge = fc.record({
    from: fc.constantFrom(...ids),
    to: fc.constantFrom(...ids),
    kind: fc.constant('delegate' as const),
  });
  fc.assert(
    fc.property(fc.array(position, { minLength: 6, maxLength: 6 }), fc.array(edge), (positions, edges) => {
      const agents = ids.map((id, at) => ({ id, position: positions[at] }));
      const placed = placeAgents({ agents, edges: edges.filter(({ from, to }) => from !== to) });
      for (const [at, { position: own }] of placed.entries()) {
        const covered = placed.filter(
          ({ position: { x, y } }) =>
            Math.abs(x - own.x) < AGENT_SIZE.width && Math.abs(y - own.y) < AGENT_SIZE.height,
        );
        if (positions[at]) expect(own).toEqual(positions[at]);
        else expect(covered).toHaveLength(1);
      }
    }),
    { seed: 1 },
  );
});
