// The `local_only` paths of a run's teams.
import type { LocalPaths } from '../../../protocol/team/skill';
import type { TeamPlace } from '../../agents/team-place';

/**
 * One team's paths hold for the agents of the others in the run too, since their workspaces may overlap. A copy has the
 * rules of the folder that it was made from. Undefined where there are none.
 */
export function localPathsOf(place: TeamPlace): LocalPaths[] | undefined {
  const rules = [undefined, ...(place.subteams ?? [])].flatMap((inner) => {
    const { copied_from, workspace = '' } = inner?.workspace === undefined ? place : inner;
    const globs = (inner ?? place.team).local_only ?? [];
    // A folder that the user chose may overlap the team's own.
    const replaced = inner?.workspace === undefined && place.team_workspace;
    const folders = [copied_from ?? workspace, ...(replaced ? [replaced] : [])];
    return globs.length > 0 ? folders.map((folder) => ({ folder, globs })) : [];
  });
  return rules.length > 0 ? rules : undefined;
}
