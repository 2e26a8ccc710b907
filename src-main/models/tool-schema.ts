// A tool's parameters in the part of JSON Schema that every server takes. Arguments are still checked against the whole.
import { isRecord, recordOf } from '../domain/record';
import type { JsonSchema } from '../protocol/team/model';

/** References can multiply a schema without end, so only this many are followed. */
const MOST_REFERENCES = 200;
const KEPT = new Set(
  'type description enum default format pattern minimum maximum minLength maxLength minItems maxItems'.split(
    ' ',
  ),
);

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function merged(schemas: JsonSchema[]): JsonSchema {
  const whole: JsonSchema = Object.assign({}, ...schemas);
  if (whole.properties) whole.properties = Object.assign({}, ...schemas.map(({ properties }) => properties));
  if (whole.required) whole.required = [...new Set(schemas.flatMap(({ required }) => listOf(required)))];
  return whole;
}

class Simplifier {
  private followed = 0;

  constructor(private readonly root: JsonSchema) {}

  /** `within` are the references that led here. One that comes round again stands for any value of its type. */
  simplify(given: unknown, within: string[]): JsonSchema {
    const node = recordOf(given);
    const inner = (one: unknown): JsonSchema => this.simplify(one, within);
    const own: JsonSchema = Object.fromEntries(Object.entries(node).filter(([key]) => KEPT.has(key)));
    if ('const' in node) own.enum = [node.const];
    if (isRecord(node.properties))
      own.properties = Object.fromEntries(
        Object.entries(node.properties).map(([key, one]) => [key, inner(one)]),
      );
    if (Array.isArray(node.required)) own.required = node.required;
    const { additionalProperties: more } = node;
    if (more !== undefined) own.additionalProperties = isRecord(more) ? inner(more) : more;
    const tuple = listOf(node.prefixItems ?? node.items);
    if (tuple.length > 0) own.items = { anyOf: tuple.map(inner) };
    else if (isRecord(node.items)) own.items = inner(node.items);
    const choices = listOf(node.anyOf ?? node.oneOf);
    if (choices.length > 0) own.anyOf = choices.map(inner);
    const whole = merged([this.follow(node.$ref, within), ...listOf(node.allOf).map(inner), own]);
    if ([whole.type].flat().includes('array')) whole.items ??= {};
    return whole;
  }

  private follow(reference: unknown, within: string[]): JsonSchema {
    if (typeof reference !== 'string' || !reference.startsWith('#')) return {};
    const keys = reference
      .split('/')
      .slice(1)
      .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
    const target = keys.reduce<unknown>((node, key) => Object(node)[key], this.root);
    const ends = within.includes(reference) || ++this.followed > MOST_REFERENCES;
    return this.simplify(ends ? { type: recordOf(target).type } : target, [...within, reference]);
  }
}

/** Services want a plain object at the top, so the properties of its alternatives become optional ones of its own. */
export function portableSchema(parameters: JsonSchema): JsonSchema {
  const { anyOf, enum: _, required, ...top } = new Simplifier(parameters).simplify(parameters, ['#']);
  const branches = [...listOf(anyOf).map(recordOf), top].map(({ properties }) => recordOf(properties));
  const names = [...new Set(branches.flatMap(Object.keys))];
  const properties = Object.fromEntries(
    names.map((name) => {
      const forms = branches.flatMap((branch) => (Object.hasOwn(branch, name) ? [branch[name]] : []));
      const distinct = [...new Map(forms.map((form) => [JSON.stringify(form), form])).values()];
      return [name, distinct.length === 1 ? distinct[0] : { anyOf: distinct }];
    }),
  );
  const needed = listOf(required).filter((name) => names.includes(String(name)));
  return { ...top, type: 'object', properties, ...(needed.length > 0 && { required: needed }) };
}
