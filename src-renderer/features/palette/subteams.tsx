import type { ReactElement } from 'react';
import { ProblemError } from '@domain/problem';
import { nameOf } from '@domain/team/agents';
import type { TeamSummary } from '@protocol/api';
import { api } from '../../bridge/api';
import { useCall } from '../../bridge/use-call';
import { addAgent, idOfName } from '../../entities/team/edits';
import { editTeam, teamPath, useTeamPath } from '../../entities/team/store';
import { attempt } from '../../ui/overlays/toasts';
import { counted } from '../../ui/text/format';
import { Card } from './card';

async function addSubteam({ path }: TeamSummary): Promise<void> {
  const team_path = teamPath();
  const { reference, document, problem } = await api.call('subteam.read', { team_path, team: path });
  // Trust can still be given, and the inspector leads there.
  if (problem && problem.code !== 'team_untrusted') throw new ProblemError(problem);
  const { name, agents, inputs } = document.team;
  const id = idOfName(/team[^\p{L}\p{N}]*$/iu.test(name) ? name : `${name} team`);
  const description = `A team: ${agents.slice(0, 8).map(nameOf).join(', ')}.`;
  if (teamPath() === team_path)
    editTeam((team) =>
      addAgent(
        { ...team, ...(inputs && { inputs: { ...inputs, ...team.inputs } }) },
        { id, name, description, team: reference },
      ),
    );
}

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
          text={counted(team.agent_count, 'agent')}
          aria-label={`Add the team ${team.name}`}
          onClick={() => void attempt(addSubteam(team))}
        />
      ))}
    </>
  );
}
