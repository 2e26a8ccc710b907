// A team whose lead was deleted or renamed can still be edited, and keeps the old lead's edges for the next one.
import type { Agent, Edge, Team } from '../../protocol/team/team';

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
    const [from, to] = [heir(edge.from), heir(edge.to)];
    const key = JSON.stringify([from, to, edge.kind]);
    if (from !== to && !edges.has(key)) edges.set(key, { ...edge, from, to });
  }
  return { ...team, lead, edges: [...edges.values()] };
}
