// Finds the secrets that are written out in a team, or in a part of one.

type Path = (string | number)[];

/** Gives what is to stand in a secret's place. `name` suits an environment variable, such as `API_KEY`. */
type Replace = (secret: { name: string; value: string; path: Path }) => string;

export const secretReference = (name: string): string => `\${secret:${name}}`;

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

/** Replaces the password of a URL, and the value of `token=…` in a query or an argument. */
function replaceInText(text: string, name: string, swap: (label: string, value: string) => string): string {
  const userInfo = /url$/i.test(name) ? /(?<=^|:\/\/)[^\s/]+(?=@)/g : /(?<=:\/\/)[^\s/]+(?=@)/g;
  return text
    .replace(userInfo, (info) =>
      /:./.test(info.replace(REFERENCE, ''))
        ? info.replace(/(?<!\$\{(?:env|secret)):(.*)/, (_, value: string) => `:${swap('password', value)}`)
        : info,
    )
    .replace(/(?<=^|[?&;\s])([\w-]+)=([^&;#\s]+)/g, (pair, key: string, value: string) =>
      namesSecret(key) && isLiteral(value) ? `${key}=${swap(key, value)}` : pair,
    )
    .replace(/^([\w-]+): (.+)$/, (header, key: string, value: string) =>
      namesSecret(key) && isLiteral(value) ? `${key}: ${swap(key, value)}` : header,
    );
}

/** `name` is what labels the value: its key, or the `--flag` before it in a list of arguments. */
function walk(value: unknown, name: string, path: Path, replace: Replace): unknown {
  if (Array.isArray(value)) {
    return value.map((item, index) => {
      const before: unknown = value[index - 1];
      const followsFlag = typeof before === 'string' && /^--[\w-]+$/.test(before);
      const isFlagValue = followsFlag && (typeof item === 'object' || !String(item).startsWith('-'));
      return walk(item, isFlagValue ? before : name, [...path, index], replace);
    });
  }
  if (typeof value === 'object' && value !== null) {
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, walk(item, key, [...path, key], replace)]),
    );
  }
  if (
    (typeof value !== 'string' && typeof value !== 'number') ||
    PROSE.has(name) ||
    path[0] === 'sticky_notes'
  )
    return value;
  const text = String(value);
  const swap = (label: string, secret: string): string =>
    replace({ name: wordsOf(label).toUpperCase(), value: secret, path });
  const replaced = namesSecret(name) && isLiteral(text) ? swap(name, text) : replaceInText(text, name, swap);
  return replaced === text ? value : replaced;
}

export function replaceSecrets<Value>(value: Value, replace: Replace): Value {
  return walk(value, '', [], replace) as Value;
}
