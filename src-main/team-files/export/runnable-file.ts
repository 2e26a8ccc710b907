import { withReferences } from '../../domain/secrets/scan';
import type { Team } from '../../protocol/team/team';
import { type TeamFormat, formatTeam } from '../save/format';

/** The team as a file that can run. A secret that would keep it from that becomes a reference. */
export function exportTeam(team: Team, format: TeamFormat): string {
  return formatTeam(withReferences(team), format);
}
