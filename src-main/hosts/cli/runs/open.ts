import { resolve } from 'node:path';
import type { Api, TeamDocument } from '../../../protocol/api';
import { pathOfSubteam } from '../../../team-files/subteams';
import { tell } from '../output';
import { reportIssues } from '../teams/issues';

/** Says once for each workspace that a model off this machine will see it. */
export async function tellOfHostedModels(api: Api, team_path: string, workspace?: string): Promise<void> {
  const notice = await api.call('privacy.notice', { team_path, workspace, told: true });
  if (notice) tell(`${notice.message} ${notice.hint}`);
}

/** Naming a file on the command line trusts it, and the teams that it uses as nodes. */
export async function openToRun(api: Api, file: string): Promise<TeamDocument> {
  const outermost = await api.call('team.open', { path: resolve(file), trust: true });
  reportIssues(file, outermost.issues);
  const opened = new Map([[outermost.path, outermost]]);
  for (const { path, team } of opened.values()) {
    for (const reference of new Set(team.agents.flatMap((agent) => agent.team ?? []))) {
      // One that cannot be opened is reported when the run starts, with the node that names it.
      const inner = await api
        .call('team.open', { path: pathOfSubteam(path, reference), trust: true })
        .catch(() => undefined);
      if (inner) opened.set(inner.path, inner);
    }
  }
  for (const { workspace, missing_workspace } of opened.values())
    if (missing_workspace?.is_made) tell(`The workspace ${workspace} does not exist yet. A run makes it.`);
  return outermost;
}
