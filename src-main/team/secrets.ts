import type { Team } from '../protocol/team';
import type { TeamIssue } from '../protocol/team-check';

type Path = TeamIssue['path'];

const REFERENCE = /\$\{(?:env|secret):[^{}\s]+\}/g;
const SECRET_NAME =
  /(?:^|_)(?:(?:api|access|secret)?key|(?:api|auth|access)?token|auth|authorization|cookie|credentials?|pat|pwd)$|(?:pass(?:word|wd|phrase)|secret)$/;
const PLAIN_NAME = /^no_|(?:^|_)(?:sort|primary|partition|cache|public|project)_key$/;
/** Values that switch a setting such as `auth`, and are no secret. */
const SWITCH = /^(?:true|false|on|off|yes|no|none|basic|bearer|oauth2?|[01])?$/i;
/** An agent's and a team's prose may show a made-up password as an example. */
const PROSE = new Set<unknown>(['name', 'description', 'instructions']);

function wordsOf(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[^a-z\d]+/gi, '_')
    .replace(/^_/, '')
    .toLowerCase();
}

function namesSecret(name: string): boolean {
  const words = wordsOf(name);
  return SECRET_NAME.test(words) && !PLAIN_NAME.test(words);
}

const isLiteral = (text: string): boolean => !SWITCH.test(text.trim()) && text.search(REFERENCE) < 0;
const referenceFor = (name: string): string => `\${secret:${wordsOf(name).toUpperCase()}}`;

/** Hides the password of a URL, and the value of `token=…` in a query or an argument. */
function hideInText(text: string, name: string): string {
  const userInfo = /url$/i.test(name) ? /(?<=^|:\/\/)[^\s/]+(?=@)/g : /(?<=:\/\/)[^\s/]+(?=@)/g;
  return text
    .replace(userInfo, (info) =>
      /:./.test(info.replace(REFERENCE, ''))
        ? info.replace(/(?<!\$\{(?:env|secret)):.*/, () => `:${referenceFor('password')}`)
        : info,
    )
    .replace(/(?<=^|[?&;\s])([\w-]+)=([^&;#\s]+)/g, (pair, key: string, value: string) =>
      namesSecret(key) && isLiteral(value) ? `${key}=${referenceFor(key)}` : pair,
    )
    .replace(/^([\w-]+): (.+)$/, (header, key: string, value: string) =>
      namesSecret(key) && isLiteral(value) ? `${key}: ${referenceFor(key)}` : header,
    );
}

/** `name` is what labels the value: its key, or the `--flag` before it in a list of arguments. */
function hide(value: unknown, name: string, path: Path, found: Path[]): unknown {
  if (Array.isArray(value)) {
    return value.map((item, index) => {
      const before: unknown = value[index - 1];
      const isFlagValue = /^--[\w-]+$/.test(String(before)) && !String(item).startsWith('-');
      return hide(item, isFlagValue ? String(before) : name, [...path, index], found);
    });
  }
  if (typeof value === 'object' && value !== null) {
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, hide(item, key, [...path, key], found)]),
    );
  }
  if ((typeof value !== 'string' && typeof value !== 'number') || PROSE.has(name)) return value;
  const text = String(value);
  const hidden = namesSecret(name) && isLiteral(text) ? referenceFor(name) : hideInText(text, name);
  if (hidden === text) return value;
  found.push(path);
  return hidden;
}

/** The team with a reference in the place of each secret that is written out. */
export function withoutSecrets(team: Team): Team {
  return hide(team, '', [], []) as Team;
}

export function checkSecrets(team: Team): TeamIssue[] {
  const found: Path[] = [];
  hide(team, '', [], found);
  return found.map((path) => ({
    severity: 'blocking',
    message: `"${path.findLast((key) => typeof key === 'string')}" holds a secret in plain text. Use \${env:NAME} or \${secret:NAME} in its place.`,
    path,
  }));
}
