// How a team's file changes when an agent is invited, or joins.
import { fail, toProblem } from '../../../domain/problem';
import type { Profile } from '../../../protocol/frames/wire';
import { USER } from '../../../protocol/hiacp';
import type { Agent, Edge, Team } from '../../../protocol/team/team';
import type { Teams } from '../../teams/teams';

const MAX_CONFLICTS = 20;

export function findAgent({ agents }: Team, id: string): Agent | undefined {
  return agents.find((agent) => agent.id.toLowerCase() === id.toLowerCase());
}

/** Its node was deleted, or the team cannot run as it is. Either may be mended, so the agent tries again. */
export function noPlaceFor(id: string): never {
  return fail('not_found', `The team has no place for "${id}" just now.`, { retryable: true });
}

export function withChange(team: Team, id: string, change: Partial<Agent>): Team {
  return { ...team, agents: team.agents.map((agent) => (agent.id === id ? { ...agent, ...change } : agent)) };
}

/** Adds those of the edges that have both their ends, and are not there yet. */
export function withEdges(team: Team, wanted: Edge[]): Team {
  const ids = new Set(team.agents.map(({ id }) => id));
  const isNew = ({ from, to, kind }: Edge): boolean =>
    !team.edges.some((edge) => edge.from === from && edge.to === to && edge.kind === kind);
  const added = wanted.filter(({ from, to }) => from !== to && ids.has(from) && ids.has(to)).filter(isNew);
  return { ...team, edges: [...team.edges, ...added] };
}

/** The lead may ask a newcomer, unless `wiring` says how the two are to work together. */
export function withNewcomer(team: Team, agent: Agent, wiring?: Edge[]): Team {
  const { id } = agent;
  if (id.toLowerCase() === USER) fail('bad_input', `The id "${id}" is reserved for the user.`);
  const lead = team.lead || id;
  const edges = wiring?.filter(({ from, to }) => from === id || to === id) ?? [];
  return withEdges(
    { ...team, lead, agents: [...team.agents, { ...agent, remote: true }] },
    edges.length > 0 ? edges : [{ from: lead, to: id, kind: 'delegate' }],
  );
}

/** The user's own agent is as its config says. One from elsewhere only fills in what the user left empty. */
export function withProfile(team: Team, profile: Profile, own: boolean, wiring?: Edge[]): Team {
  const { agent_id: id, name, description, traits } = profile;
  const known = findAgent(team, id);
  if (!own) {
    if (known?.id !== id || !known.remote) noPlaceFor(id);
    return withChange(team, id, { name: known.name ?? name, description: known.description ?? description });
  }
  if (!known) return withNewcomer(team, { id, name, description, ...traits }, wiring);
  if (known.id !== id || !known.remote)
    fail('duplicate_id', `Duplicate agent id: the team has an agent "${known.id}" already.`);
  return withChange(team, id, { name, description, ...traits });
}

/** Changes the file as it is now. Several agents may join at once, and a window may be saving too. */
export async function editTeam(teams: Teams, path: string, edit: (team: Team) => Team): Promise<void> {
  for (let conflicts = 0; ; conflicts++) {
    const { team, revision } = await teams.read(path);
    const next = edit(team);
    if (JSON.stringify(next) === JSON.stringify(team)) return;
    try {
      return void (await teams.save(path, next, revision));
    } catch (error) {
      if (toProblem(error).code !== 'conflict' || conflicts === MAX_CONFLICTS) throw error;
    }
  }
}
