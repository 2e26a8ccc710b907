import { expect, test } from 'vitest';
import type { Team } from '../../protocol/team/team';
import { mergeTeams } from './merge';

type Edit = (team: Team) => unknown;

const BASE: Team = { version: 1, name: 'T', lead: 'a', agents: [{ id: 'a' }, { id: 'b' }], edges: [] };
function edited(...edits: Edit[]) {
  const team = structuredClone(BASE);
  for (const edit of edits) edit(team);
  return team;
}
const name =
  (text: string): Edit =>
  (team) =>
    (team.agents[1]!.name = text);
const add =
  (id: string, more = {}): Edit =>
  (team) =>
    team.agents.push({ id, ...more });
const remove: Edit = (team) => team.agents.pop();
const wire: Edit = (team) => team.edges.push({ from: 'a', to: 'b', kind: 'next' });

test.each<[string, Edit, Edit]>([
  ['two keys of one agent', name('B'), (team) => (team.agents[1]!.description = 'D')],
  ['two new agents', add('c'), add('d')],
  ['a removal and a new name', remove, (team) => (team.name = 'U')],
  [
    'two new limits',
    (team) => (team.limits = { ...team.limits, max_depth: 1 }),
    (team) => (team.limits = { max_rounds: 1 }),
  ],
])('%s are joined', (_, mine, theirs) =>
  expect(mergeTeams(BASE, edited(mine), edited(theirs))).toEqual(edited(theirs, mine)),
);

test.each<[string, Edit, Edit]>([
  ['two values for one key', name('B'), name('C')],
  ['a change to what was removed', name('B'), remove],
  ['an edge to what was removed', wire, remove],
  ['a lead that was removed', (team) => (team.lead = 'b'), remove],
  ['two new agents with one id', add('c', { name: 'C' }), add('c', { description: 'D' })],
])('%s conflict', (_, mine, theirs) => {
  expect(mergeTeams(BASE, edited(mine), edited(theirs))).toBeUndefined();
  expect(mergeTeams(BASE, edited(theirs), edited(mine))).toBeUndefined();
});
