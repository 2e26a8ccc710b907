// Mends the form of a model's arguments where only one reading is possible. It never supplies or discards a value.
import { type Schema, deepCompareStrict } from '@cfworker/json-schema';
import { findNamed } from '../../domain/names';
import { isRecord } from '../../domain/record';
import type { JsonSchema } from '../../protocol/team/model';
import { parseLoosely } from '../repair';
import { endOfBrackets } from './brackets';
import { type Subschema, ToolSchema, namesIn, requiredIn } from './schema';

type Fields = Record<string, unknown>;

/** Choices within choices multiply. Past this many values, the rest stay as they were given. */
const MAX_STEPS = 20_000;
const WRAPPER = /^(arguments|parameters|args)$/;
const DECIMAL = /^[+-]?\d+(\.\d+)?(e[+-]?\d+)?$/i;

function only<T>(items: T[]): T | undefined {
  return items.length === 1 ? items[0] : undefined;
}

/** JSON that was written as a text. One that breaks off is not completed. */
function unquoted(value: unknown, bracket: '{' | '['): unknown {
  const text = typeof value === 'string' ? value.trim() : '';
  if (!text.startsWith(bracket) || endOfBrackets(text, 0) !== text.length) return value;
  // "[draft]" is a text.
  return bracket === '[' && /^\[\s*(?!true|false|null)\p{L}/u.test(text)
    ? value
    : (parseLoosely(text) ?? value);
}

/** Only the separators between words are ignored: "A-" is not "A". */
const spelling = (text: string): string =>
  text
    .trim()
    .toLowerCase()
    .replace(/(?<=\p{L})[ _-](?=[\p{L}\d])/gu, '');

/** The same value in the other types that it can be written in. */
function readingsOf(value: unknown, way: Schema[]): unknown[] {
  if (Array.isArray(value)) return value.length === 1 && typeof value[0] !== 'object' ? value : [];
  // A fraction has lost its digits by now: 1.10 would become "1.1".
  if (typeof value === 'boolean' || Number.isSafeInteger(value)) return [String(value)];
  if (typeof value !== 'string') return [];
  const text = value.trim();
  if (DECIMAL.test(text) && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER) return [Number(text)];
  if (/^(true|false|null)$/i.test(text)) return [JSON.parse(text.toLowerCase())];
  const options = new Set<unknown>(way.flatMap((schema) => schema.enum ?? schema.const ?? []));
  return [...options].filter((option) => typeof option === 'string' && spelling(option) === spelling(text));
}

function takes(way: Schema[], type: 'object' | 'array'): boolean {
  return way.some((schema) => [schema.type].flat().includes(type));
}

function schemasOfField(way: Schema[], key: string): Subschema[] {
  return way.flatMap(({ properties, patternProperties, additionalProperties }) => {
    if (properties && Object.hasOwn(properties, key)) return properties[key] ?? [];
    // Which pattern a key falls under is left to the check.
    return patternProperties ? [] : (additionalProperties ?? []);
  });
}

function schemasOfItem(way: Schema[], index: number): Subschema[] {
  return way.flatMap(({ prefixItems, items, additionalItems }) =>
    Array.isArray(items) ? (items[index] ?? additionalItems ?? []) : (prefixItems?.[index] ?? items ?? []),
  );
}

class Repair {
  private steps = 0;

  constructor(private readonly schema: ToolSchema) {}

  mend(value: unknown, schemas: Subschema[]): unknown {
    if ((this.steps += 1) > MAX_STEPS) return value;
    const fits = (candidate: unknown): boolean => this.schema.accepts(candidate, schemas);
    const ways = this.schema.alternatives(schemas);
    // An object that fits may still have a key in the wrong letter case.
    if ((typeof value !== 'object' || ways.length > 1) && fits(value)) return value;
    const mended = ways.map((way) => this.mendParts(value, way));
    const fitting = [...mended, ...ways.flatMap((way) => readingsOf(value, way))].filter(fits);
    if (fitting.length === 0) return mended.length === 1 && !fits(value) ? mended[0] : value;
    if (fitting.some((one) => deepCompareStrict(one, value))) return value;
    return fitting.every((one) => deepCompareStrict(one, fitting[0])) ? fitting[0] : value;
  }

  private mendParts(given: unknown, way: Schema[]): unknown {
    const value = takes(way, 'object') ? unquoted(given, '{') : given;
    if (takes(way, 'array') && value !== null && !(isRecord(value) && takes(way, 'object'))) {
      const list = unquoted(value, '[');
      // A list that breaks off is no item.
      if (typeof list === 'string' && /^\s*(\[\s*["'{\d]|$)/.test(list)) return value;
      return [list].flat().map((item, index) => this.mend(item, schemasOfItem(way, index)));
    }
    return isRecord(value) ? this.mendFields(value, way) : value;
  }

  private mendFields(given: Fields, way: Schema[]): Fields {
    const [names, required, keys] = [namesIn(way), requiredIn(way), Object.keys(given)];
    // Where the schema invites other keys, a near one may be meant as it is.
    const open = way.some((schema) => schema.additionalProperties || schema.patternProperties);
    const lacking = (open ? required : names).filter((name) => !Object.hasOwn(given, name));
    const meant = keys.map((key) => findNamed(key, names, (name) => [name]));
    const nameOf = (key: string, name: string | undefined): string =>
      name !== undefined && lacking.includes(name) && meant.indexOf(name) === meant.lastIndexOf(name)
        ? name
        : key;
    const fields = keys.flatMap((key, index): [string, unknown][] => {
      const name = nameOf(key, meant[index]);
      const schemas = schemasOfField(way, name);
      // Models write null for what they leave out.
      const isLeftOut =
        given[key] === null && !required.includes(name) && !this.schema.accepts(null, schemas);
      return isLeftOut || given[key] === undefined ? [] : [[name, this.mend(given[key], schemas)]];
    });
    return Object.fromEntries(fields);
  }
}

/** The arguments as an object: not as JSON in a text, in a wrapper, or as the one required value alone. */
function unwrapped(given: unknown, ways: Schema[][]): unknown {
  const value = unquoted(given, '{');
  if (typeof value === 'string') {
    const field = only(requiredIn(ways.flat()));
    if (value.trim() === '') return {};
    return field === undefined || /^\s*(\{|\[\s*\{)/.test(value) ? value : { [field]: value };
  }
  if (!isRecord(value)) return value ?? {};
  const [key, names] = [only(Object.keys(value)) ?? '', namesIn(ways.flat())];
  if (!WRAPPER.test(key) || names.length === 0 || findNamed(key, names, (name) => [name])) return value;
  const inner = unquoted(value[key], '{');
  return isRecord(inner) ? unwrapped(inner, ways) : value;
}

/** Any value, with its parts in the form that the schema has for them. */
export function repairForm(value: unknown, wanted: JsonSchema): unknown {
  const schema = ToolSchema.of(wanted);
  return new Repair(schema).mend(value, [schema.root]);
}

export function repairArguments(given: unknown, parameters: JsonSchema): unknown {
  const schema = ToolSchema.of(parameters);
  return repairForm(unwrapped(given, schema.alternatives([schema.root])), parameters);
}
