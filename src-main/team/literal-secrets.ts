import { replaceSecrets } from '../protocol/secret-scan';
import { secretReference } from '../protocol/secret-names';
import type { Team } from '../protocol/team';
import type { TeamIssue } from '../protocol/team-check';

export function checkSecrets(team: Team): TeamIssue[] {
  // One text can hold several secrets, which then share its path.
  const found = new Set<TeamIssue['path']>();
  replaceSecrets(team, 'certain', ({ path }) => {
    found.add(path);
    return secretReference('NAME');
  });
  return [...found].map((path) => ({
    severity: 'blocking',
    message: `"${path.findLast((key) => typeof key === 'string')}" holds a secret in plain text. Use \${env:NAME} or \${secret:NAME} in its place.`,
    path,
  }));
}
