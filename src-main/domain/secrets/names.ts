// The names of secrets: which labels announce one, and what one is called once a reference stands in its place.
import { SECRET_REFERENCE } from '../../protocol/team/team';

export const secretReference = (name: string): string => `\${secret:${name}}`;

export const isSecretReference = (text: string): boolean => SECRET_REFERENCE.test(text);

export const REFERENCE = /\$\{(?:env|secret):[^{}\s]+\}/g;

/** The names that the texts in a value refer to. */
export function namesReferredTo(value: unknown): string[] {
  return [...new Set(JSON.stringify(value)?.match(/(?<=\$\{(?:env|secret): *)[^{}\s]+(?= *\})/gi))];
}

const SECRET_NAME =
  /(?:^|_)(?:(?:api|access|secret)?key|(?:api|auth|access)?token|auth|authorization|cookie|credentials?|pat|pwd)$|(?:pass(?:word|wd|phrase)|secret)$/;
const LIKELY_NAME =
  /(?:^|_)(?:(?:db)?pass|pw|passcode|pin|psk|creds|jwt|bearer|sig|signature|salt|mnemonic|(?:api|private)_?keys?)$|token$/;
const PLAIN_NAME = /^no_|(?:^|_)(?:sort|primary|partition|cache|public|project)_key$/;

/** `apiKey`, `X-Api-Key` and `--api-key` in the one form `api_key`. */
export function wordsOf(label: string): string {
  return label
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[^a-z\d]+/gi, '_')
    .replace(/^_/, '')
    .toLowerCase();
}

/** Sure enough to keep a team from running. */
export function namesSecret(label: string): boolean {
  const words = wordsOf(label);
  return SECRET_NAME.test(words) && !PLAIN_NAME.test(words);
}

/** Sure enough to keep its value from others: also `MYSQL_PASS`, and a numbered one such as `API_KEY_2`. */
export function hintsAtSecret(label: string): boolean {
  const words = wordsOf(label).replace(/_?(?:\d{1,3}|prod|dev|live|test|old|new|b64|base64|value)$/, '');
  return (
    namesSecret(label) || ((SECRET_NAME.test(words) || LIKELY_NAME.test(words)) && !PLAIN_NAME.test(words))
  );
}

/** A secret that is not stored is read from the environment, where every shell has set these to something else. */
const SET_BY_SYSTEM = [
  'PWD',
  'USER',
  'USERNAME',
  'LOGNAME',
  'HOME',
  'HOSTNAME',
  'NAME',
  'PATH',
  'SHELL',
  'LANG',
  'TERM',
];

const variableOf = (label: string): string =>
  (/^[A-Z\d_]+$/.test(label) ? label : wordsOf(label)).toUpperCase().replace(/^\d/, '_$&').slice(0, 60);

/** Gives each different secret a name of its own, which suits an environment variable. */
export class SecretNames {
  private readonly byValue = new Map<string, string>();
  private readonly taken: Set<string>;
  private readonly counts = new Map<string, number>();

  /** `nameOf` gives the name that a value has on this machine already, which it keeps if that is `taken`. */
  constructor(
    taken: string[] = [],
    private readonly nameOf?: (value: string) => string | undefined,
  ) {
    // Windows does not tell variables apart by case.
    this.taken = new Set([...SET_BY_SYSTEM, ...taken].map((name) => name.toUpperCase()));
  }

  /** After the label that it stood under; where that is in use, after its `owner` too, and failing that by number. */
  of(value: string, label: string, owner = ''): string {
    const known = this.byValue.get(value) ?? this.keptName(value);
    if (known) return known;
    const plain = variableOf(label) || 'SECRET';
    const wanted = this.taken.has(plain) ? ownedName(plain, owner) : plain;
    let [name, count] = [wanted, this.counts.get(wanted) ?? 1];
    while (this.taken.has(name)) name = `${wanted}_${++count}`;
    this.counts.set(wanted, count);
    this.taken.add(name);
    this.byValue.set(value, name);
    return name;
  }

  private keptName(value: string): string | undefined {
    const name = this.nameOf?.(value);
    return name && this.taken.has(name.toUpperCase()) ? name : undefined;
  }
}

/** `API_KEY` of the server `mail` is `MAIL_API_KEY`. */
export function ownedName(label: string, owner: string): string {
  const [name, prefix] = [variableOf(label), variableOf(owner).slice(0, 30)];
  return name.startsWith(prefix) ? name : `${prefix}_${name}`;
}
