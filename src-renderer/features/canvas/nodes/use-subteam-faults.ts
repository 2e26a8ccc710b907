import type { Problem } from '@protocol/problem';
import { api } from '../../../bridge/api';
import { answerOf, useRechecked } from '../../../bridge/use-call';
import { useTeam, useTeamPath } from '../../../entities/team/store';

const NONE = new Map<string, Problem>();

/** Why a team that is a node of this one cannot run, by the reference to its file. */
export function useSubteamFaults(): Map<string, Problem> {
  const team_path = useTeamPath();
  const wanted = useTeam(({ team, file }) =>
    JSON.stringify(file?.trusted ? [...new Set(team.agents.flatMap((agent) => agent.team ?? []))] : []),
  );
  const references: string[] = JSON.parse(wanted);
  const found = useRechecked(references.length > 0 ? team_path + wanted : undefined, async () => {
    const faults = new Map<string, Problem>();
    for (const team of references) {
      const { value, problem = value?.problem } = await answerOf(
        api.call('subteam.read', { team_path, team }),
      );
      if (problem) faults.set(team, problem);
    }
    return { team_path, faults };
  });
  return found?.team_path === team_path ? found.faults : NONE;
}
