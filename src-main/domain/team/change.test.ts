import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FLOWS, PLACES, RELATIONS, TOOLS, type TeamChange } from '../../protocol/team/describe';
import { Team } from '../../protocol/team/team';
import { ProblemError } from '../problem';
import { applyChange } from './change';
import { checkTeam } from './check';
import { teamFromSketch } from './sketch';
import { TEMPLATES } from './templates';

const template = (id: string) => TEMPLATES.find((one) => one.id === id)!.team;
const wiring = ({ lead, edges }: Team) => [
  lead,
  ...edges.map(({ from, kind, to }) => `${from} ${kind} ${to}`),
];
const issuesOf = (team: Team) => checkTeam(Team.parse(team));

const name = fc.oneof(
  fc.constantFrom('Writer', 'writer', 'User', 'Manager', 'Chair', 'Reviewer', '???', '作家', '__proto__'),
  fc.string({ unit: 'grapheme', minLength: 1, maxLength: 12 }).filter((text) => text.trim() !== ''),
);
const role = fc.record({ name, job: name, tools: fc.constantFrom(...TOOLS) });
const sketch = fc.record({
  name,
  flow: fc.constantFrom(...FLOWS),
  agents: fc.array(role, { minLength: 1, maxLength: 8 }),
});

test('whatever a model sketches is a team with no issues', () => {
  fc.assert(
    fc.property(sketch, (one) => void expect(issuesOf(teamFromSketch(one))).toEqual([])),
    { seed: 7, numRuns: 150 },
  );
});

test('any change leaves a team that runs, or is refused with a cause', () => {
  const changed = sketch.map(teamFromSketch).chain((team) => {
    const agent = fc.constantFrom(...team.agents.map(({ id }) => id));
    const change = fc.record({
      action: fc.constantFrom('add_agent', 'add_agent', 'remove_agent', 'make_lead', 'connect', 'disconnect'),
      place: fc.constantFrom(...PLACES),
      relation: fc.constantFrom(...RELATIONS),
      agent,
      from: agent,
      to: agent,
    });
    return fc.tuple(fc.constant(team), change, role);
  });
  fc.assert(
    fc.property(changed, ([team, change, added]) => {
      let next: Team;
      try {
        next = applyChange(team, { ...change, ...added } as TeamChange);
      } catch (error) {
        expect(change.action).not.toBe('add_agent');
        return void expect(error).toBeInstanceOf(ProblemError);
      }
      const allowed = change.action === 'add_agent' ? [] : ['warning'];
      expect(issuesOf(next).filter(({ severity }) => !allowed.includes(severity))).toEqual([]);
    }),
    { seed: 7, numRuns: 200 },
  );
});

test.each([
  ['test-first', 'after', 'tester', ['tester', 'checker next coder', 'tester next checker']],
  ['test-first', 'before', 'tester', ['checker', 'tester next coder', 'checker next tester']],
  ['test-first', 'reviews', 'coder', ['tester', 'tester next coder', 'coder review checker']],
  ['critic', 'after', 'critic', ['writer', 'writer review critic', 'writer next checker']],
  ['critic', 'before', 'critic', ['writer', 'checker review critic', 'writer next checker']],
] as const)('in %s, an agent is placed %s %s', (id, place, agent, expected) => {
  const added = { name: 'Checker', job: 'Checks', tools: 'none' } as const;
  expect(wiring(applyChange(template(id), { action: 'add_agent', place, agent, ...added }))).toEqual(
    expected,
  );
});

test('a pipeline closes over a removed agent, and a cycle is refused', () => {
  const agents = ['A', 'B', 'C'].map((one) => ({ name: one, job: one, tools: 'none' as const }));
  const team = teamFromSketch({ name: 'Line', flow: 'in_order', agents });
  expect(wiring(applyChange(team, { action: 'remove_agent', agent: 'b' }))).toEqual(['a', 'a next c']);
  expect(wiring(applyChange(team, { action: 'remove_agent', agent: 'a' }))).toEqual(['b', 'b next c']);
  expect(() =>
    applyChange(team, { action: 'connect', from: 'c', relation: 'sends_result_to', to: 'a' }),
  ).toThrow('form a cycle');
  expect(() => applyChange(team, { action: 'make_lead', agent: 'a' })).toThrow('changes nothing');
});
