import type { TeamDocument } from '../../protocol/api';
import type { Subteam } from '../../protocol/team/subteam';
import type { Team } from '../../protocol/team/team';

/** A team and where it lives: as pinned in a run, or as it is on disk. */
export interface TeamPlace {
  team: Team;
  team_path: string;
  workspace: string;
  copied_from?: string;
  /** Set where the user chose `workspace` in its place. */
  team_workspace?: string;
  subteams?: Subteam[];
  /** Set for a run. */
  chat_id?: string;
}

export function placeOf({ team, path, workspace }: TeamDocument): TeamPlace {
  return { team, team_path: path, workspace };
}
