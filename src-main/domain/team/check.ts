import { USER } from '../../protocol/hiacp';
import { MAX } from '../../protocol/limits';
import type { Team, TeamIssue } from '../../protocol/team/team';
import { webAddress } from '../addresses';
import { checkPayments } from '../features/payments/check';
import { groupBy } from '../groups';
import { listAgents } from '../names';
import { toProblem } from '../problem';
import { checkRoutes } from '../routing/check';
import { hasAbility, nameOf } from './agents';
import { EDGES } from './edge-kinds';
import { reachedFrom } from './edges';
import { lacksLead } from './lead';

const broken = (message: string, ...path: TeamIssue['path']): TeamIssue => ({
  severity: 'broken',
  message,
  path,
});

/** What is wrong with a team that fits the schema. */
export function checkTeam(team: Team): TeamIssue[] {
  const faults = [...checkAgents(team), ...checkEdges(team)];
  if (faults.length > 0) return faults;
  if (team.agents.length === 0) {
    return [{ severity: 'blocking', message: 'The team has no agents yet.', path: ['agents'] }];
  }
  if (team.agents.reduce((sum, { replicas }) => sum + (replicas ?? 1), 0) > MAX.agents) {
    const message = `With its replicas, the team has more than ${MAX.agents} agent processes.`;
    return [{ severity: 'blocking', message, path: ['agents'] }];
  }
  return [
    ...checkPipelines(team),
    ...checkRoutes(team),
    ...checkOutside(team),
    ...checkPayments(team),
    ...(lacksLead(team) ? [noLead(team)] : checkReach(team)),
  ];
}

function noLead({ agents, lead }: Team): TeamIssue {
  const message = lead
    ? `The lead "${lead}" is not one of the agents: ${listAgents(agents)}.`
    : 'The team has no lead.';
  return { severity: 'blocking', code: 'no_lead', message, path: ['lead'] };
}

function* checkAgents({ agents }: Team): Iterable<TeamIssue> {
  const seen = new Set<string>();
  for (const [index, { id }] of agents.entries()) {
    const key = id.toLowerCase();
    if (key === USER) yield broken(`The id "${id}" is reserved for the user.`, 'agents', index, 'id');
    if (seen.has(key)) yield broken(`Duplicate agent id "${id}".`, 'agents', index, 'id');
    seen.add(key);
  }
}

function* checkEdges({ agents, edges, lead }: Team): Iterable<TeamIssue> {
  const ids = new Set(agents.map(({ id }) => id));
  // The edges of a lead that is gone wait for the next one.
  if (lead) ids.add(lead);
  for (const [index, edge] of edges.entries()) {
    for (const end of ['from', 'to'] as const)
      if (!ids.has(edge[end])) yield broken(`Unknown agent "${edge[end]}" in an edge.`, 'edges', index, end);
    if (edge.from === edge.to) yield broken(`An edge leads from "${edge.from}" to itself.`, 'edges', index);
  }
}

function* checkOutside({ agents, edges, partners = {} }: Team): Iterable<TeamIssue> {
  function* checkUrls(
    address: Team['agents'][number]['a2a'],
    at: Omit<TeamIssue, 'message'>,
  ): Iterable<TeamIssue> {
    try {
      for (const url of [address?.url, address?.endpoint]) if (url !== undefined) webAddress(url);
    } catch (error) {
      yield { ...at, message: toProblem(error).message };
    }
  }
  for (const [index, agent] of agents.entries()) {
    const at = { severity: 'blocking' as const, path: ['agents', index], agent_id: agent.id };
    const servers = (['team', 'stands_for', 'a2a', 'acp', 'coordinator', 'remote'] as const).filter(
      (key) => agent[key],
    );
    if (servers.length > 1 && (agent.a2a || agent.stands_for || agent.acp))
      yield { ...at, message: `${nameOf(agent)} can have only one of ${servers.join(' and ')}.` };
    yield* checkUrls(agent.a2a, at);
    if (!agent.acp) continue;
    const asks = edges.some(({ from, kind }) => from === agent.id && EDGES[kind].isUsedByTool);
    if (asks || agent.skills?.length || agent.abilities?.length) {
      const unused = asks ? 'the delegate and handoff edges that lead from it' : 'its skills and abilities';
      yield {
        ...at,
        severity: 'warning',
        message: `${nameOf(agent)} has only its program's own tools, so ${unused} are not used.`,
      };
    }
  }
  for (const [name, address] of Object.entries(partners))
    yield* checkUrls(address, { severity: 'blocking', path: ['partners', name] });
}

function* checkPipelines({ edges }: Team): Iterable<TeamIssue> {
  const stages = edges.filter(({ kind }) => kind === 'next');
  const next = groupBy(stages, ({ from }) => from);
  const cleared = new Set<string>();
  const findCycle = (id: string, trail: string[]): string[] | undefined => {
    if (trail.includes(id)) return [...trail.slice(trail.indexOf(id)), id];
    if (cleared.has(id)) return undefined;
    for (const { to } of next.get(id) ?? []) {
      const cycle = findCycle(to, [...trail, id]);
      if (cycle) return cycle;
    }
    cleared.add(id);
    return undefined;
  };
  for (const id of next.keys()) {
    const cycle = findCycle(id, []);
    if (!cycle) continue;
    yield {
      severity: 'blocking',
      message: `The "next" edges form a cycle: ${cycle.join(' → ')}. To send work back, use a "review" edge.`,
      path: ['edges', edges.findIndex(({ from, to }) => from === cycle[0] && to === cycle[1])],
      agent_id: cycle[0],
      code: 'cycle',
      cycle,
    };
    return;
  }
}

function* checkReach({ agents, edges, lead }: Team): Iterable<TeamIssue> {
  const reached = reachedFrom([lead], edges);
  const everyoneReached = agents.some(({ id, reach }) => reach === 'registry' && reached.has(id));
  for (const [index, agent] of agents.entries()) {
    const at = { severity: 'warning' as const, path: ['agents', index], agent_id: agent.id };
    if (!everyoneReached && !reached.has(agent.id)) {
      yield {
        ...at,
        code: 'unreachable',
        message: `No edge leads from the lead to ${nameOf(agent)}, so no teammate can ask it.`,
      };
    }
    const mayAsk =
      agent.reach === 'registry' || edges.some(({ from, kind }) => from === agent.id && kind === 'delegate');
    if (hasAbility(agent, 'vote') && !mayAsk) {
      yield {
        ...at,
        code: 'no_voters',
        message: `${nameOf(agent)} may call votes, but has no delegate edge to any voter.`,
      };
    }
  }
}
