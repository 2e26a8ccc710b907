import type { ReactElement } from 'react';
import { useCall } from '../../bridge/use-call';
import { aboutTeam } from '../../entities/navigation/team-names';
import { useTeamPath } from '../../entities/team/store';
import { TEAM_DRAG, addSubteam } from '../../entities/team/subteams';
import { orToast } from '../../ui/overlays/toasts';
import { Card } from './card';

/** The user's other teams, each of which can be one node of this one. */
export function Subteams(): ReactElement | null {
  const open = useTeamPath();
  const others = useCall('team.list', {}).value?.filter(
    ({ path, agent_count }) => path !== open && agent_count > 0,
  );
  if (!others?.length) return null;
  return (
    <>
      <h2>Your teams, as one node</h2>
      {others.map((team) => (
        <Card
          key={team.path}
          agent={{ id: team.name, team: team.path }}
          name={team.name}
          text={aboutTeam(team, others)}
          aria-label={`Add the team ${team.name}`}
          dragged={[TEAM_DRAG, team.path]}
          onClick={() => void orToast(addSubteam(team.path))}
        />
      ))}
    </>
  );
}
