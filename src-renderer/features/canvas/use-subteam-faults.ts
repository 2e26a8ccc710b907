import { useEffect, useState } from 'react';
import { toProblem } from '@domain/problem';
import type { Problem } from '@protocol/problem';
import { api } from '../../bridge/api';
import { useTeam, useTeamPath } from '../../state/team';

/** A half-typed file name is not worth a check. */
const SETTLE_MS = 300;
const NONE = new Map<string, Problem>();

/** Why a team that is a node of this one cannot run, by the reference to its file. */
export function useSubteamFaults(): Map<string, Problem> {
  const team_path = useTeamPath();
  const wanted = useTeam(({ team, file }) =>
    JSON.stringify(file?.trusted ? [...new Set(team.agents.flatMap((agent) => agent.team ?? []))] : []),
  );
  const [found, setFound] = useState({ team_path, faults: NONE });

  useEffect(() => {
    const references: string[] = JSON.parse(wanted);
    if (references.length === 0) return undefined;
    const done = new AbortController();
    async function check(): Promise<void> {
      const faults = new Map<string, Problem>();
      for (const team of references) {
        const fault = await api
          .call('subteam.read', { team_path, team })
          .then(({ problem }) => problem, toProblem);
        if (fault) faults.set(team, fault);
      }
      if (!done.signal.aborted) setFound({ team_path, faults });
    }
    const timer = setTimeout(check, SETTLE_MS);
    window.addEventListener('focus', check, done);
    return () => {
      clearTimeout(timer);
      done.abort();
    };
  }, [team_path, wanted]);

  return found.team_path === team_path ? found.faults : NONE;
}
