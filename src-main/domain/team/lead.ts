// A team whose lead was deleted or renamed can still be edited, and keeps the old lead's edges for the next one.
import type { Agent, Edge, Team } from '../../protocol/team/team';
import { keyOfEdge } from './edges';

export const lacksLead = ({ agents, lead }: Team): boolean =>
  agents.length > 0 && !agents.some(({ id }) => id === lead);

/** Those likeliest to be meant as the lead: the agents that nobody asks, or else the first. */
export function heirsOf({ agents, edges }: Team): Agent[] {
  const asked = new Set(edges.map(({ to }) => to));
  const unasked = agents.filter(({ id }) => !asked.has(id));
  return unasked.length > 0 ? unasked : agents.slice(0, 1);
}

/** The new lead takes over the edges that still name one that is gone. */
export function withLead(team: Team, lead: string): Team {
  if (!lacksLead(team)) return { ...team, lead };
  const heir = (id: string): string => (id === team.lead ? lead : id);
  const edges = new Map<string, Edge>();
  for (const edge of team.edges) {
    const moved = { ...edge, from: heir(edge.from), to: heir(edge.to) };
    if (moved.from !== moved.to && !edges.has(keyOfEdge(moved))) edges.set(keyOfEdge(moved), moved);
  }
  return { ...team, lead, edges: [...edges.values()] };
}
