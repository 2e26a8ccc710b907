// Finds the secrets that are written out in a team, or in a part of one, by where they stand.
import { SWITCH, isPath, isPlainlyHarmless, looksRandom } from './harmless';
import {
  REFERENCE,
  SecretNames,
  hintsAtSecret,
  namesReferredTo,
  namesSecret,
  secretReference,
  wordsOf,
} from './names';

export type Path = (string | number)[];

/**
 * What counts as a secret. `certain` keeps a team from running. `likely` adds more names, and is for a team that comes
 * in. `possible` is for one that goes out: also all that looks like a key, and each value of an MCP server's `env` and
 * `headers` that is not plainly harmless.
 */
export type Suspicion = 'certain' | 'likely' | 'possible';

export interface Secret {
  /** What it stood under, such as `API_KEY` or `--token`. */
  label: string;
  value: string;
  path: Path;
}

type Swap = (label: string, value: string) => string;

/** An agent's and a team's prose may show a made-up password as an example. */
const PROSE = new Set<unknown>(['name', 'description', 'instructions']);
/** Such values look drawn at random, and are public. */
const IDENTIFIER = /(?:^|_)(?:ids?|uuid|commit|sha|hash|rev|revision|model|version)$/;
const SCHEME = /^(?:Bearer|Basic|Token) +(?=\S)/i;

const hasReference = (text: string): boolean => text.search(REFERENCE) >= 0;
const isLiteral = (text: string): boolean => !SWITCH.test(text.trim()) && !hasReference(text);

/** The `Bearer ` of a header's value. */
export const schemeOf = (value: string): string => SCHEME.exec(value)?.[0] ?? '';

/** Replaces the password of a URL, and the value of `token=…` in a query or an argument. */
function replaceLabelled(
  text: string,
  label: string,
  isNamed: (label: string) => boolean,
  swap: Swap,
): string {
  const userInfo = /url$/i.test(label) ? /(?<=^|:\/\/)[^\s/]+(?=@)/g : /(?<=:\/\/)[^\s/]+(?=@)/g;
  return text
    .replace(userInfo, (info) =>
      /:./.test(info.replace(REFERENCE, ''))
        ? info.replace(/(?<!\$\{(?:env|secret)):(.*)/, (_, value: string) => `:${swap('password', value)}`)
        : info,
    )
    .replace(/(?<=^|[?&;\s])([\w-]+)=([^&;#\s]+)/g, (pair, key: string, value: string) =>
      isNamed(key) && isLiteral(value) ? `${key}=${swap(key, value)}` : pair,
    )
    .replace(/^([\w-]+): (.+)$/, (header, key: string, value: string) =>
      isNamed(key) && isLiteral(value) ? `${key}: ${swap(key, value)}` : header,
    );
}

/** A key with no label: in an address's path, or as an argument by itself. A pinned commit or digest is none. */
function replaceRandom(text: string, label: string, swap: Swap): string {
  return text.replace(/\$\{[^{}]*\}|(?:sha256:|[@#])[\da-f]{7,}\b|[\w+%~-]{8,}={0,2}/g, (word) =>
    /^[$@#]|^sha256:/.test(word) || !looksRandom(word) ? word : swap(label, word),
  );
}

/** A value of `env` or `headers`. References do not nest, so text around one is only searched. */
function replaceEntry(label: string, value: string, swap: Swap): string {
  if (isPlainlyHarmless(label, value)) return value;
  if (hasReference(value))
    return replaceRandom(replaceLabelled(value, label, hintsAtSecret, swap), label, swap);
  return swap(label, value);
}

/** Docker takes `env`, and a proxy such as mcp-remote takes `headers`, among its arguments. */
function replaceInArgument(text: string, before: unknown, swap: Swap): string {
  const flag = /^--(?:env|headers?)=/.exec(text)?.[0] ?? '';
  const isEntry =
    flag || /^(?:-e|-H|--env|--headers?)$/.test(String(before)) || /^[A-Z][A-Z\d_]*=/.test(text);
  const [, label, sign, value] = (isEntry && /^([\w-]+)(=|: ?)(.+)$/s.exec(text.slice(flag.length))) || [];
  if (label && value) return flag + label + sign + replaceEntry(label, value, swap);
  // `-p` is a port or a package as often as a password.
  if (/^-[pkta]$/.test(String(before)) && /^(?=.*[A-Za-z])(?=.*[\d!$%&*?])[^\s/@:.]{6,}$/.test(text))
    return swap('password', text);
  const rest = replaceLabelled(text, String(before), hintsAtSecret, swap).replace(
    /"([\w-]+)"(: ?")((?:[^"\\]|\\.)+)"/g,
    (field, key: string, colon: string, inner: string) =>
      hintsAtSecret(key) && isLiteral(inner) ? `"${key}"${colon}${swap(key, inner)}"` : field,
  );
  const named = /^--([\w-]+)=/.exec(text)?.[1] ?? /^--([\w-]+)$/.exec(String(before))?.[1] ?? 'key';
  const isPublic = isPath(text.replace(/^--[\w-]+=/, '')) || IDENTIFIER.test(wordsOf(named));
  return isPublic ? rest : replaceRandom(rest, named, swap);
}

/** The key under which an MCP server or a coding agent's program, wherever it is listed, holds the value at this path. */
function partOfServer(path: Path): string | number | undefined {
  const at = path.lastIndexOf('mcp_servers');
  if (at >= 0) return path[at + 2];
  return path.includes('acp') ? path[path.indexOf('acp') + 1] : undefined;
}

function replaceInValue(
  text: string,
  label: string,
  path: Path,
  before: unknown,
  level: Suspicion,
  swap: Swap,
): string {
  const isNamed = level === 'certain' ? namesSecret : hintsAtSecret;
  const part = level === 'possible' ? partOfServer(path) : undefined;
  if (part === 'env' || part === 'headers') return replaceEntry(label, text, swap);
  if (PROSE.has(label) || path[0] === 'sticky_notes') return text;
  const ofPayments = path.at(-2) === 'payments' ? label : undefined;
  if ((isNamed(label) || ofPayments === 'wallet') && isLiteral(text)) return swap(label, text);
  if (part === 'args') return replaceInArgument(text, before, swap);
  const rest = replaceLabelled(text, label, isNamed, swap);
  if (part === 'url' || (level === 'possible' && ofPayments === 'rpc'))
    return replaceRandom(rest, 'key', swap);
  const isSetting = path.includes('skill_settings') || path.includes('inputs');
  const mayBeKey = level === 'possible' && isSetting && /^\S{10,}$/.test(text) && !isPath(text);
  return mayBeKey && !IDENTIFIER.test(wordsOf(label)) ? replaceRandom(rest, label, swap) : rest;
}

/** `replace` gives what is to stand in a secret's place. */
export function replaceSecrets<Value>(
  whole: Value,
  level: Suspicion,
  replace: (secret: Secret) => string,
): Value {
  /** A value's `label` is its key, the `--flag` before it in a list, or the name of the input whose default it is. */
  function walk(value: unknown, label: string, path: Path, before?: unknown): unknown {
    if (Array.isArray(value)) {
      return value.map((item, index) => {
        const flag: unknown = value[index - 1];
        const followsFlag = typeof flag === 'string' && /^--[\w-]+$/.test(flag);
        const isFlagValue = followsFlag && (typeof item === 'object' || !String(item).startsWith('-'));
        return walk(item, isFlagValue ? flag : label, [...path, index], flag);
      });
    }
    if (typeof value === 'object' && value !== null) {
      const isInput = level !== 'certain' && path.at(-2) === 'inputs';
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [
          key,
          walk(item, isInput && key === 'default' ? label : key, [...path, key]),
        ]),
      );
    }
    if (typeof value !== 'string' && typeof value !== 'number') return value;
    const swap: Swap = (under, secret) => replace({ label: under, value: secret, path });
    const replaced = replaceInValue(String(value), label, path, before, level, swap);
    return replaced === String(value) ? value : replaced;
  }
  return walk(whole, '', []) as Value;
}

/** The MCP server, partner, skill or agent that the value at `path` belongs to. */
export function ownerAt(whole: unknown, path: Path): string {
  const at = path.findLastIndex(
    (key) => key === 'mcp_servers' || key === 'partners' || key === 'skill_settings',
  );
  if (at >= 0) return String(path[at + 1]);
  return path[0] === 'agents' ? String(Object(whole).agents[path[1]!].id) : '';
}

/** The team, or a part of it, with a reference in the place of each secret that would keep it from running. */
export function withReferences<Part>(part: Part): Part {
  const names = new SecretNames(namesReferredTo(part));
  return replaceSecrets(part, 'certain', ({ label, value, path }) =>
    secretReference(names.of(value, label, ownerAt(part, path))),
  );
}
