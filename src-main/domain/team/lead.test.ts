import { expect, test } from 'vitest';
import type { Edge, Team } from '../../protocol/team/team';
import { checkTeam } from './check';
import { heirsOf, withLead } from './lead';

const edge = (from: string, to: string): Edge => ({ from, to, kind: 'delegate' });
const teamOf = (lead: string, ids: string[], ...edges: Edge[]): Team => ({
  version: 1,
  name: 'T',
  lead,
  agents: ids.map((id) => ({ id })),
  edges,
});

test.each([
  ['renamed', teamOf('pm', ['a', 'boss'], edge('pm', 'a')), teamOf('boss', ['a', 'boss'], edge('boss', 'a'))],
  [
    'deleted with its edges left',
    teamOf('pm', ['a', 'b'], edge('pm', 'a'), edge('pm', 'b'), edge('a', 'b')),
    teamOf('a', ['a', 'b'], edge('a', 'b')),
  ],
  ['deleted', teamOf('', ['a', 'b'], edge('b', 'a')), teamOf('b', ['a', 'b'], edge('b', 'a'))],
])('a lead that was %s blocks a run, until its heir takes over', (_, team, mended) => {
  expect(checkTeam(team)).toMatchObject([{ severity: 'blocking', code: 'no_lead', path: ['lead'] }]);
  expect(withLead(team, heirsOf(team)[0].id)).toEqual(mended);
  expect(checkTeam(mended)).toEqual([]);
});

test('an edge to any other unknown agent is still broken', () => {
  expect(checkTeam(teamOf('pm', ['a'], edge('pm', 'ghost')))).toMatchObject([{ severity: 'broken' }]);
  expect(checkTeam(teamOf('', ['a'], edge('', 'a')))).toMatchObject([{ severity: 'broken' }]);
});
