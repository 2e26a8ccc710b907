import { redact } from '../protocol/redact';
import { replaceSecrets, secretReference } from '../protocol/secret-scan';
import { type Agent, type ModelSettings, type Team, isSecretReference } from '../protocol/team';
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

/** The keys of well-known services, which their form gives away wherever they stand. */
const KEY_FORMS =
  /\b(?:(?:sk|pk|rk|xai|tvly|pplx|nvapi|glpat|xox[abprs])-|(?:sk|gsk|hf|gh[pousr]|github_pat)_|AIza|AKIA)(?=[\w-]{0,200}\d)[\w-]{16,}|-----BEGIN [A-Z ]*PRIVATE KEY-----[\w\s+/=\\]+-----END [A-Z ]*PRIVATE KEY-----/g;
/** `API_KEY = "…"` in code. A value with no digit is more likely the name of a variable. */
const ASSIGNED_KEY =
  /((?:api_?key|token|secret|password)["']?[ \t]{0,9}(?::[ \t]?\w{1,9}[ \t]?)?[:=][ \t]{0,9}["'`])(?=[\w+/=.-]{0,200}\d)[\w+/=.-]{8,}(?=["'`])/gi;

/** Text with `[secret]` in the place of each of the `known` values, and of whatever looks like a key. */
export function withoutKeys(text: string, known: string[] = []): string {
  return redact(text, known).replace(KEY_FORMS, '[secret]').replace(ASSIGNED_KEY, '$1[secret]');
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
