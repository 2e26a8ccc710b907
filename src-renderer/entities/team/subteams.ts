import { ProblemError } from '@domain/problem';
import { nameOf } from '@domain/team/agents';
import { api } from '../../bridge/api';
import { addAgent, idOfName } from './edits';
import type { Point } from './layout';
import { editTeam, teamPath } from './store';

/** The data type under which the path of a team is dragged. */
export const TEAM_DRAG = 'application/x-muster-team';

export async function addSubteam(path: string, position?: Point): Promise<void> {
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
        position,
      ),
    );
}
