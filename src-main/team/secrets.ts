import { replaceSecrets, secretReference } from '../protocol/secret-scan';
import { type Agent, type ModelSettings, type Team, isSecretReference } from '../protocol/team';
import type { TeamIssue } from '../protocol/team-check';
import { withoutKeys } from './keys';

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

/** What a team is wired by. One that equals a known value, such as `${env:USER}`'s, must stay all the same. */
const WIRING = new Set(['id', 'lead', 'from', 'to', 'kind', 'provider', 'team']);

/** The team as it may leave the machine: `withoutSecrets`, and with no key in its prose either. */
export function shareable(team: Team, known: string[] = []): Team {
  return JSON.parse(JSON.stringify(withoutSecrets(team)), (key, value: unknown) =>
    typeof value === 'string' && !WIRING.has(key) && !isSecretReference(value)
      ? withoutKeys(value, known)
      : value,
  ) as Team;
}
