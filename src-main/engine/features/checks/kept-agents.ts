import { newId } from '../../../bus/ids';
import { specsOfTeam } from '../../agents/specs';
import { placeOf } from '../../agents/team-place';
import type { PinnedTeam } from '../../runs/start';
import type { Parts } from './parts';

/** Otherwise the team's processes would end after each trial. */
export async function withAgentsKept<T>(
  { agents, agentSetup }: Parts,
  { document, team, subteams }: PinnedTeam,
  work: () => Promise<T>,
): Promise<T> {
  const [owner, place] = [`trials ${newId()}`, { ...placeOf(document), team, subteams }];
  agents.need(owner, specsOfTeam(agentSetup, place));
  return work().finally(() => agents.need(owner, []));
}
