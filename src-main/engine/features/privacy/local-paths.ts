// Which paths are local only: those that a team names, and the files that a run wrote while it held their text.
import type { Preferences } from '../../../journal/preferences';
import { LOCAL_ONLY } from '../../../protocol/private-text';
import type { RunState } from '../../../protocol/run-state';
import type { LocalPaths } from '../../../protocol/skill';
import { type Subteam, subteamOf } from '../../../protocol/subteam';
import type { Team } from '../../../protocol/team';

interface Place {
  team: Team;
  workspace: string;
  copied_from?: string;
  subteams?: Subteam[];
}

/** A copy has the rules of the folder that it was made from. */
function realFolder(place: Place, inner?: Subteam): string {
  const { copied_from, workspace = '' } = inner?.workspace === undefined ? place : inner;
  return copied_from ?? workspace;
}

export const hasLocalPaths = ({ team, subteams = [] }: Place): boolean =>
  [team, ...subteams].some(({ local_only }) => local_only?.length);

/** One team's paths hold for the agents of the others in the run too, since their workspaces may overlap. */
export function localPathsOf(place: Place, preferences: Preferences): LocalPaths[] | undefined {
  if (!hasLocalPaths(place)) return undefined;
  const { written_from_local: written = {} } = preferences.settings();
  return [undefined, ...(place.subteams ?? [])].map((inner) => {
    const folder = realFolder(place, inner);
    return { folder, globs: (inner ?? place.team).local_only ?? [], files: written[folder] ?? [] };
  });
}

export function noteWritten(
  state: RunState,
  agentId: string,
  paths: string[],
  preferences: Preferences,
): void {
  if (paths.length === 0 || !state.privateText.has(LOCAL_ONLY)) return;
  const folder = realFolder(state.start, subteamOf(state.start, agentId));
  const { written_from_local: written = {} } = preferences.settings();
  const files = [...new Set([...(written[folder] ?? []), ...paths])];
  preferences.changeSettings({ written_from_local: { ...written, [folder]: files } });
}
