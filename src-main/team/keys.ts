// Finds keys in free text, for every kind of export.
import { redact } from '../protocol/redact';

/** Keys that can be told by their shape, for those that Muster was never given: pasted, or read from a file. */
const SHAPES = [
  /\b(?:sk|tvly|xai|pplx|nvapi)-(?=[\w-]{0,40}\d)[\w-]{16,}/,
  /\b(?:gh[pousr]|github_pat|hf|gsk|npm|[sr]k_(?:live|test))_(?=\w{0,40}[A-Z\d])\w{24,}/,
  /\bsk_(?=[A-Za-z]{0,40}\d)[A-Za-z\d]{24,}/,
  /\b(?:xox[abprs]|glpat)-[\w-]{15,}/,
  /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /\bAIza[\w-]{35}/,
  // Muster's own access keys and invitations.
  /\bmuster_(?=[\w-]{0,42}[A-Z])[\w-]{43}(?![\w-])|\bmuster\d_eyJ[\w-]{100,}/,
  /(?<=\bBearer )(?=[\w.~+/-]{0,40}\d)[\w.~+/-]{20,}=*/,
  /(?<=:\/\/[^\s/:@]{1,100}:)[^\s/@${}]{6,200}(?=@)/,
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=:,\\]+/,
];
const KEY = new RegExp(SHAPES.map(({ source }) => source).join('|'), 'g');
/** A text may itself be JSON, where the `n` of an escaped line break would join the key that follows. */
const ESCAPE = /(\\[nrt])(?=sk-|gh|hf_|AKIA)/g;

export function keysIn(value: unknown): string[] {
  if (typeof value === 'string') return value.replace(ESCAPE, ' ').match(KEY) ?? [];
  return typeof value === 'object' && value !== null ? Object.entries(value).flat().flatMap(keysIn) : [];
}

/** `API_KEY = "…"` in code, also inside a JSON string. A value with no digit is more likely the name of a variable. */
const ASSIGNED_KEY =
  /((?:api_?key|token|secret|password)(?:\\{0,7}["'])?[ \t]{0,9}(?::[ \t]?\w{1,9}[ \t]?)?[:=][ \t]{0,9}\\{0,7}["'`])(?=[\w+/=.-]{0,200}\d)[\w+/=.-]{8,}(?=\\{0,7}["'`])/gi;

/** Text with `[secret]` in the place of each of the `known` values, and of whatever looks like a key. */
export function withoutKeys(text: string, known: string[] = []): string {
  // Only where it stands: a URL's password may be a word, such as `postgres`, that the code around it needs.
  const hide = (part: string): string => part.replace(KEY, '[secret]');
  return hide(redact(text, known)).split(ESCAPE).map(hide).join('').replace(ASSIGNED_KEY, '$1[secret]');
}
