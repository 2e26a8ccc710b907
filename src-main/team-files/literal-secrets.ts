import { secretReference } from '../domain/secrets/names';
import { replaceSecrets } from '../domain/secrets/scan';
import type { Team, TeamIssue } from '../protocol/team/team';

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
