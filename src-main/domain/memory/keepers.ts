import type { Subteam } from '../../protocol/team/subteam';
import type { Agent, Team } from '../../protocol/team/team';
import { abilitiesOf, canKeepMemory } from '../team/agents';
import { subteamOf } from '../team/subteams';

/** The agents of an inner team have no part in the outer team's memory. */
export function keepsMemory(place: { team: Team; subteams?: Subteam[] }, agent: Agent): boolean {
  return (
    canKeepMemory(agent) && !subteamOf(place, agent.id) && abilitiesOf(place.team, agent).includes('memory')
  );
}
