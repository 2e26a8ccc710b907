import type { Team } from '../protocol/team';
import { type TeamFormat, formatTeam } from './format';
import { withoutSecrets } from './secrets';

/** The team as a file to give to others. A secret that is written out becomes a reference. */
export function exportTeam(team: Team, format: TeamFormat): string {
  return formatTeam(withoutSecrets(team), format);
}
