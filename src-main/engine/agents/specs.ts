// Which processes a team or a run needs, and how a run takes in agents that are added while it goes on.
import type { RunState } from '../../domain/run/run-state';
import { EDGES } from '../../domain/team/edge-kinds';
import type { EventBody } from '../../protocol/events/events';
import type { Agent, Team } from '../../protocol/team/team';
import { type AgentSetup, ownAccess } from './agent-setup';
import type { AgentSpec } from './instance';
import type { TeamPlace } from './team-place';

function specsOf(
  agentSetup: AgentSetup,
  place: TeamPlace,
  agent: Agent,
  helper?: AgentSpec['helper'],
): AgentSpec[] {
  const skills = ownAccess(agent, agentSetup.skillsFor(place, agent));
  return Array.from({ length: agent.remote ? 1 : (agent.replicas ?? 1) }, (_, replica) => ({
    team: place.team_path,
    agent,
    replica,
    skills,
    helper,
  }));
}

export function specsOfTeam(agentSetup: AgentSetup, place: TeamPlace): AgentSpec[] {
  return place.team.agents.flatMap((agent) => specsOf(agentSetup, place, agent));
}

export function specsOfRun(agentSetup: AgentSetup, run_id: string, state: RunState): AgentSpec[] {
  return [...state.agents.values()].flatMap((agent) => {
    const helper = state.helpers.get(agent.id);
    return helper?.left
      ? []
      : specsOf(agentSetup, state.start, agent, helper && { run_id, parent: helper.parent });
  });
}

/**
 * The agents that the run began with stay as they were pinned. Newcomers join as the file now has them, with their
 * delegate and handoff edges; other kinds would change what becomes of tasks that are already under way.
 */
export function newcomers(state: RunState, team: Team): EventBody[] {
  const pinned = new Set(state.start.team.agents.map(({ id }) => id));
  const essence = (agent?: Agent): string => JSON.stringify({ ...agent, position: null });
  const joining = team.agents.filter(
    (agent) => !pinned.has(agent.id) && essence(agent) !== essence(state.agents.get(agent.id)),
  );
  const edges = team.edges.filter(
    ({ from, to, kind }) =>
      EDGES[kind].isUsedByTool &&
      !(pinned.has(from) && pinned.has(to)) &&
      !state.edgesFrom(from, kind).some((edge) => edge.to === to),
  );
  const events = joining.map((agent): EventBody => ({ type: 'agent_joined', agent }));
  return edges.length > 0 ? [...events, { type: 'edges_added', edges }] : events;
}
