// The `{name}`s in a batch's or a trigger's prompt, which a row or a webhook's body fills.
import { withoutAttachments } from './files/attached';
import { asText } from './messages';
import { fail } from './problem';
import { isRecord } from './record';
import { clipped } from './words/figures';

export type Fields = Record<string, unknown>;

/** `{{name}}` is how to write a plain `{name}`. */
const BRACED = /\{(\{[^{}\n]{1,200}\})\}|\{([^{}\n]{1,200})\}/g;
/** Other text in braces, such as JSON, is a field only where there is one of just that name. */
const NAME = /^ *[\p{L}_][\p{L}\p{M}\p{N}_. -]*$/u;

const loosely = (name: string): string => name.normalize().trim().replace(/\s+/g, ' ').toLowerCase();

/** A name that is not there as written may differ in case and spacing, or lead inside a field: `{issue.title}`. */
function valueAt(fields: unknown, name: string): unknown {
  if (!Array.isArray(fields) && !isRecord(fields)) return undefined;
  const within = fields as Fields;
  if (Object.hasOwn(within, name)) return within[name];
  const near = Object.keys(within).filter((key) => loosely(key) === loosely(name));
  if (near.length === 1) return within[near[0]!];
  const dot = name.indexOf('.');
  if (dot < 0) return undefined;
  const outer = valueAt(within, name.slice(0, dot));
  return outer === null ? null : valueAt(outer, name.slice(dot + 1));
}

/** The names that the prompt asks for, each once: those that `fields` has, and those that it lacks. */
export function namesIn(prompt: string, fields: Fields = {}): { found: string[]; missing: string[] } {
  const names = [...new Set(Array.from(prompt.matchAll(BRACED), (match) => match[2] ?? []).flat())];
  const found = names.filter((name) => valueAt(fields, name) !== undefined);
  return { found, missing: names.filter((name) => !found.includes(name) && NAME.test(name)) };
}

/** Fails where a name is missing. `source` begins that message's sentence, and `notes` follow it. */
export function requireFields(
  prompt: string,
  fields: Fields,
  source = 'The input',
  notes: string[] = [],
): void {
  const { missing } = namesIn(prompt, fields);
  if (missing.length === 0) return;
  const lacking = missing.map((name) => `{${name}}`).join(', ');
  const has = clipped(Object.keys(fields).join(', '), 500) || 'no fields';
  fail(
    'bad_input',
    [`${source} has nothing for ${lacking} in the prompt. It has: ${has}.`, ...notes].join(' '),
    {
      hint: `For the braces themselves, write {{${missing[0]}}}.`,
    },
  );
}

/** Values are put in once, so braces in a value stay text. Null is empty, and a list or an object is JSON. */
export function fillPrompt(prompt: string, fields: Fields, source?: string): string {
  requireFields(prompt, fields, source);
  return prompt.replace(BRACED, (written, plain: string | undefined, name: string) => {
    if (plain !== undefined) return NAME.test(plain.slice(1, -1)) ? plain : written;
    const value = valueAt(fields, name);
    return value === undefined ? written : withoutAttachments(asText(value ?? ''));
  });
}
