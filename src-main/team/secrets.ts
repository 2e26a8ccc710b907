import { replaceSecrets, secretReference } from '../protocol/secret-scan';
import type { Agent, ModelSettings, Team } from '../protocol/team';
import type { TeamIssue } from '../protocol/team-check';

/** The team, or a part of it, with a reference in the place of each secret that is written out. */
export function withoutSecrets<Part extends Team | Agent | ModelSettings>(team: Part): Part {
  return replaceSecrets(team, ({ name }) => secretReference(name));
}

export function checkSecrets(team: Team): TeamIssue[] {
  // One text can hold several secrets, which then share its path.
  const found = new Set<TeamIssue['path']>();
  replaceSecrets(team, ({ name, path }) => {
    found.add(path);
    return secretReference(name);
  });
  return [...found].map((path) => ({
    severity: 'blocking',
    message: `"${path.findLast((key) => typeof key === 'string')}" holds a secret in plain text. Use \${env:NAME} or \${secret:NAME} in its place.`,
    path,
  }));
}
