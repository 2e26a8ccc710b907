// Secrets in free text that the rule set does not know. Every pattern is bounded, so a search takes linear time.
import { SWITCH, isPath, looksRandom } from '../../domain/secrets/harmless';
import { hintsAtSecret, wordsOf } from '../../domain/secrets/names';

export interface Span {
  start: number;
  end: number;
  label: string;
}

/** A text may itself be JSON, where the `n` of an escaped line break joins the key that follows. */
const START = String.raw`(?:\b|(?<=\\[nrt]))`;
/** The rule set knows only whole keys of an exact length. These also find one that a cut result ends in. */
const PREFIXED = [
  /(?:sk|tvly|xai|pplx|nvapi)-(?=[\w-]{0,40}\d)[\w-]{16,}/,
  /(?:gh[pousr]|github_pat|hf|gsk|npm|[sr]k_(?:live|test)|whsec)_(?=\w{0,40}[A-Z\d])\w{24,}/,
  /sk_(?=[A-Za-z]{0,40}\d)[A-Za-z\d]{24,}/,
  /(?:xox[abprs]|glpat|GOCSPX)-[\w-]{15,}/,
  /AIza[\w-]{35}|(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  // Muster's own access keys and invitations.
  /muster_(?=[\w-]{0,42}[A-Z])[\w-]{43}(?![\w-])|muster\d_eyJ[\w-]{100,}/,
];

/** The secret is each match's last group, and ends it. */
const SHAPES: [label: string, pattern: RegExp][] = [
  ['api_key', new RegExp(`${START}(${PREFIXED.map(({ source }) => source).join('|')})`, 'g')],
  ['token', /(?:(?<![\w-])|(?<=\\[nrt]))(eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{10,})/g],
  ['token', /\bBearer ((?=[\w.~+/-]{0,40}\d)[\w.~+/-]{12,}=*)/g],
  ['token', /\bAuthorization\W{1,9}(?:Basic|Bearer|Token) ([\w.~+/-]{8,}=*)/gi],
  ['webhook', /discord(?:app)?\.com\/api\/webhooks\/\d{1,30}\/([\w-]{20,})/g],
  ['password', /:\/\/[^\s/:@]{0,100}:((?!\$\{|\[secret\])[^\s/"'`<>{}]{3,200})(?=@[\w[])/g],
  ['private_key', /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----[\w\s+/=:,\\]+)/g],
];

/** The end of a label such as `SHOP_API_KEY`, and what joins it to a value in code, JSON, a command or a sentence. */
const LABELLED =
  /((?:key|token|secret|pass(?:word|wd|phrase|code)?|pwd?|pat|auth|credentials?|cookie|sig|signature)(?:_?\d{1,2})?)((?:\\{0,7}["'`*]{1,2}\]?)?[ \t]{0,9}(?::[ \t]?\w{1,9}[ \t]?=|:=|=>|[:=]|(?<= )is:?(?= )|(?<= ))\*{0,2}[ \t]{0,9})(\\{0,7}["'`])?/gi;
const QUOTED_VALUE = /^(?:[^"'`\\\n]|\\(?![\\"'`nrt]))+(?=\\*["'`])/;
const BARE_VALUE = /^[^\s"'`\\&;,<>()[\]{}]*[^\s"'`\\&;,<>()[\]{}.:?*](?=[.:?*]*(?:$|[\s"'`\\&;,<>)\]}]))/;
/** Outside a query or a connection string, a password may have the signs that end a value there. */
const BARE_PASSWORD = /^[^\s"'`\\<>()[\]{}]*[^\s"'`\\&;,<>()[\]{}.:?*](?=[.:?*&;,]*(?:$|[\s"'`\\<>)\]}]))/;
const MOST_VALUE_CHARS = 2000;
/** What people write where a secret is to go, and how code names the place that it is read from. */
const PLACEHOLDER =
  /^(?:[$%]\(?[A-Z_]+\b|<|\$?\{|\[secret\]|\*+$|x+$|your[ _-]|(?:null|undefined|string|required|optional)$)|\$\{|^[A-Z]+(?:_[A-Z]+\d?)+$/;

const isPassword = (label: string): boolean =>
  /(?:pass(?:word|wd|phrase)|_pass|pwd|secret)$/.test(wordsOf(label));

/** For a value that is plainly assigned: one in quotes, in a JSON object, or after `NAME=`. */
export function isSecretUnder(label: string, value: string): boolean {
  if (
    value.length < 6 ||
    /^\d+(?:\.\d+)+$/.test(value) ||
    !hintsAtSecret(label) ||
    SWITCH.test(value) ||
    PLACEHOLDER.test(value) ||
    isPath(value)
  )
    return false;
  if (/^(?:key|pass|pat|auth|sig|signature|salt|pin)$/.test(wordsOf(label)))
    return value.length >= 10 && !/\s/.test(value) && looksRandom(value);
  // `"password": "Password"` and `"Wrong password"` are an interface's texts.
  if (isPassword(label)) return /\d/.test(value) ? value.length <= 200 : !/pass|secret|[.:?]$/i.test(value);
  return (
    value.length >= 8 &&
    !/\s|:\/\//.test(value) &&
    (/\d/.test(value) || looksRandom(value) || value.length >= 20)
  );
}

function isBareSecret(label: string, sign: string, value: string, isCode: boolean): boolean {
  if (!isSecretUnder(label, value)) return false;
  const isVariable = /^[A-Za-z_$][\w$]*(?:[?!]?\.[\w$]+)*!?$/.test(value);
  if (looksRandom(value)) return !(isCode && isVariable && (/[._]/.test(value) || !/\d/.test(value)));
  // As in a `.env` file, a connection string or a command.
  if (sign === '=' && (!isCode || !isVariable))
    return (isPassword(label) && !/[a-z]\.[a-z]/i.test(value)) || /\d/.test(value);
  if (sign.trim() === '' && !label.startsWith('--'))
    return isPassword(label) && !isCode && /[a-z]\d|\d[a-z]/i.test(value);
  return !(isCode && isVariable) && /\d/.test(value);
}

function* labelledIn(text: string, isCode: boolean): Iterable<Span> {
  const pattern = new RegExp(LABELLED);
  for (let match; (match = pattern.exec(text));) {
    const [, ending = '', sign = '', quote] = match;
    const before = text.slice(Math.max(0, match.index - 40), match.index).replace(/\\[nrt]/g, ' ');
    // "The API key is …"
    const label = (/(?:\b(?:api|access|secret) |[\w-]*)$/i.exec(before)?.[0] ?? '') + ending;
    if (before.endsWith('${') || !hintsAtSecret(label)) continue;
    const start = pattern.lastIndex;
    const rest = text.slice(start, start + MOST_VALUE_CHARS);
    const isInList = /[?&;,][\w-]*$/.test(before);
    const bare = isPassword(label) && !isCode && !isInList ? BARE_PASSWORD : BARE_VALUE;
    const value = (quote ? QUOTED_VALUE : bare).exec(rest)?.[0] ?? '';
    // With no sign, a quote may as well close the text that the label ends.
    const isAssigned = quote && (sign.trim() !== '' || (sign === ' ' && !/\s/.test(value)));
    if (isAssigned ? isSecretUnder(label, value) : isBareSecret(label, sign, value, isCode))
      yield { start, end: (pattern.lastIndex = start + value.length), label };
    // A long value is not read again for each label in it.
    else pattern.lastIndex += Math.max(0, value.length - 100);
  }
}

/** In code, `token = other2` names a variable, which must stay. */
export function spansByPattern(text: string, isCode = false): Span[] {
  if (text.length < 10) return [];
  const spans = [...labelledIn(text, isCode)];
  for (const [label, pattern] of SHAPES) {
    for (const { 0: match, 1: value = '', index } of text.matchAll(pattern))
      spans.push({ start: index + match.length - value.length, end: index + match.length, label });
  }
  return spans;
}
