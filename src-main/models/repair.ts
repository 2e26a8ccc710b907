// Mends a model's tool arguments where only one reading is possible, and otherwise says what is wrong.
import { jsonrepair } from 'jsonrepair';
import { z } from 'zod';
import { MAX } from '../protocol/limits';
import type { JsonSchema } from '../protocol/model';
import { fold } from '../protocol/names';
import { isTooDeep } from '../protocol/nesting';
import { fail } from '../protocol/problem';

type Fields = Record<string, unknown>;

export function isRecord(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Valid JSON is never repaired: the repair misreads strings that hold an unmatched bracket, as code often does. */
export function parseLoosely(text: string): unknown {
  const mended = (): unknown => (text.length > MAX.repairedChars ? undefined : JSON.parse(jsonrepair(text)));
  const value = attempt(() => JSON.parse(text)) ?? attempt(mended);
  return isTooDeep(value) ? undefined : value;
}

export function propertiesOf(schema: JsonSchema): Record<string, JsonSchema> {
  return isRecord(schema.properties) ? (schema.properties as Record<string, JsonSchema>) : {};
}

export function requiredOf(schema: JsonSchema): string[] {
  return Array.isArray(schema.required) ? (schema.required as string[]) : [];
}

function only<T>(items: T[]): T | undefined {
  return items.length === 1 ? items[0] : undefined;
}

function repairText(value: unknown, schema: JsonSchema): string {
  const inner = typeof value === 'object' && value !== null ? only(Object.values(value)) : value;
  const text = typeof inner === 'string' ? inner : JSON.stringify(value);
  const allowed: unknown[] = Array.isArray(schema.enum) ? schema.enum : [];
  return String(only(allowed.filter((option) => fold(String(option)) === fold(text))) ?? text);
}

function repairValue(value: unknown, schema: JsonSchema): unknown {
  const text = typeof value === 'string' ? value.trim() : undefined;
  switch (schema.type) {
    case 'string':
      return repairText(value, schema);
    case 'number':
    case 'integer':
      return text && Number.isFinite(Number(text)) ? Number(text) : value;
    case 'boolean':
      return text && /^(true|false)$/i.test(text) ? text.toLowerCase() === 'true' : value;
    case 'array': {
      const list = text?.startsWith('[') ? (parseLoosely(text) ?? value) : value;
      const items = isRecord(schema.items) ? schema.items : {};
      return (Array.isArray(list) ? list : [list]).map((item: unknown) => repairValue(item ?? '', items));
    }
    case 'object':
      return repairObject(value, schema);
    default:
      return value;
  }
}

function repairObject(value: unknown, schema: JsonSchema): unknown {
  const properties = propertiesOf(schema);
  const required = requiredOf(schema);
  let given = typeof value === 'string' && value.trimStart().startsWith('{') ? parseLoosely(value) : value;
  const soleField = only(required);
  if (typeof given === 'string' && soleField) given = { [soleField]: given };
  if (!isRecord(given)) return value;
  if (Object.keys(properties).length === 0) return given;

  const wrapper = only(Object.keys(given));
  if (wrapper && /^(arguments|parameters|args)$/.test(wrapper) && !(wrapper in properties)) {
    return repairObject(given[wrapper], schema);
  }
  const fields = new Map<string, unknown>();
  for (const [key, part] of Object.entries(given)) {
    const known = Object.hasOwn(properties, key)
      ? key
      : Object.keys(properties).find((name) => fold(name) === fold(key));
    if (part !== null && part !== undefined) fields.set(known ?? key, part);
  }
  const missing = only(required.filter((key) => !fields.has(key)));
  const stray = only([...fields.keys()].filter((key) => !Object.hasOwn(properties, key)));
  const allowed = missing === undefined ? undefined : properties[missing]?.enum;
  if (missing && stray) {
    fields.set(missing, fields.get(stray));
    fields.delete(stray);
  } else if (missing && Array.isArray(allowed) && allowed.length === 1) {
    fields.set(missing, allowed[0]);
  }
  return Object.fromEntries(
    [...fields].map(([key, part]) => [key, repairValue(part, properties[key] ?? {})]),
  );
}

export function repairArguments(given: unknown, schema: JsonSchema): unknown {
  return repairObject(given === '' ? {} : (given ?? {}), schema);
}

const VALIDATORS_KEPT = 200;
/** By the schema's text, since each task is given its schemas anew. */
const validators = new Map<string, z.ZodType>();

/** A schema with keywords that zod cannot read is left to its own skill to check. */
function validatorFor(schema: JsonSchema): z.ZodType {
  const key = JSON.stringify(schema);
  const validator = validators.get(key) ?? attempt(() => z.fromJSONSchema(schema)) ?? z.looseObject({});
  if (validators.size === VALIDATORS_KEPT) validators.clear();
  validators.set(key, validator);
  return validator;
}

/** Throws an error that tells a model how to call the tool. */
export function checkArguments(tool: string, given: unknown, schema: JsonSchema): Fields {
  const checked = validatorFor(schema).safeParse(given);
  if (checked.success && isRecord(given)) return given;
  const faults = checked.error?.issues.map(({ path, message }) => {
    const [key] = path;
    if (path.length === 1 && isRecord(given) && given[String(key)] === undefined)
      return `"${String(key)}" is missing`;
    return path.length > 0 ? `"${path.join('.')}": ${message}` : message;
  });
  const required = requiredOf(schema);
  const usage = Object.keys(propertiesOf(schema)).map((key) =>
    required.includes(key) ? key : `${key} (optional)`,
  );
  return fail(
    'invalid_call',
    `${faults?.join('; ') ?? 'The arguments must be an object'}. ${tool} takes: ${usage.join(', ') || 'nothing'}.`,
  );
}
