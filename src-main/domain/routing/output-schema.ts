// Reads an agent's `output` schema, as far as routing and the inspector need to.
import type { JsonSchema } from '../../protocol/team/model';
import { WHOLE_RESULT } from '../../protocol/team/team';
import { attempt } from '../attempt';
import { isRecord, recordOf } from '../record';

const TYPES = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];
const COMBINED = ['$ref', 'anyOf', 'oneOf', 'allOf'];
const BOUNDS = ['minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems'];

/** What a reference within the schema leads to. */
function target(root: JsonSchema, reference: unknown): unknown {
  if (typeof reference !== 'string' || !/^#(\/|$)/.test(reference)) return undefined;
  const keys = (attempt(() => decodeURIComponent(reference)) ?? reference).split('/').slice(1);
  return keys.reduce<unknown>(
    (node, key) => Object(node)[key.replaceAll('~1', '/').replaceAll('~0', '~')],
    root,
  );
}

const resolved = (root: JsonSchema, node: unknown): JsonSchema =>
  recordOf(target(root, recordOf(node).$ref) ?? node);

export function fieldsIn(schema: JsonSchema = {}): [string, JsonSchema][] {
  const fields = Object.entries(recordOf(resolved(schema, schema).properties));
  return fields.map(([name, field]) => [name, resolved(schema, field)]);
}

export interface FieldFacts {
  schema: JsonSchema;
  required: boolean;
}

/** Undefined where the schema rules the field out. Where it does not say, the field's schema is empty. */
export function fieldIn(root: JsonSchema, path: string, within: unknown = root): FieldFacts | undefined {
  const schema = resolved(root, within);
  if (path === WHOLE_RESULT) return { schema, required: true };
  const properties = recordOf(schema.properties);
  const name = Object.hasOwn(properties, path) ? path : (path.split('.')[0] ?? '');
  if (!Object.hasOwn(properties, name)) {
    const isOpen =
      COMBINED.some((key) => key in schema) ||
      Boolean(schema.additionalProperties || schema.patternProperties) ||
      (!schema.properties && mayBe(schema, 'object'));
    return isOpen ? { schema: {}, required: false } : undefined;
  }
  const inner = fieldIn(root, path.slice(name.length + 1) || WHOLE_RESULT, properties[name]);
  return inner && { ...inner, required: inner.required && [schema.required].flat().includes(name) };
}

export const mayBe = ({ type, enum: options }: JsonSchema, wanted: 'object' | 'array'): boolean =>
  type === undefined ? options === undefined : [type].flat().includes(wanted);

/** Every value that the schema allows, if it lists them. */
export function valuesIn(schema: JsonSchema): unknown[] | undefined {
  if (Array.isArray(schema.enum)) return schema.enum;
  if ('const' in schema) return [schema.const];
  return schema.type === 'boolean' ? [true, false] : undefined;
}

/** A validator passes over what it cannot read, so a slip in a schema would otherwise let any reply through. */
export function schemaFault(root: JsonSchema, node: unknown = root, at = 'output'): string | undefined {
  if (typeof node === 'boolean') return undefined;
  if (!isRecord(node)) return `${at} must be a schema, such as { type: string }.`;
  const { type, properties, required, items, pattern } = node;
  if (node === root && !['type', 'properties', 'enum', 'const', ...COMBINED].some((key) => key in node))
    return `${at} must be a JSON Schema, such as { type: object, properties: { label: { type: string } } }.`;
  const odd = [type].flat().find((one) => one !== undefined && !TYPES.includes(one as string));
  if (odd !== undefined)
    return odd === null
      ? `${at}.type needs quotes around "null".`
      : `${at}.type is ${JSON.stringify(odd)}, and must be one of ${TYPES.join(', ')}.`;
  if (properties !== undefined && !isRecord(properties)) return `${at}.properties must name its fields.`;
  for (const key of ['required', 'enum', 'anyOf', 'oneOf', 'allOf'])
    if (key in node && !Array.isArray(node[key])) return `${at}.${key} must be a list.`;
  if (Array.isArray(node.enum) && node.enum.length === 0) return `${at}.enum has no values.`;
  const bound = BOUNDS.find((key) => key in node && typeof node[key] !== 'number');
  if (bound) return `${at}.${bound} must be a number.`;
  const unknown = [required ?? []]
    .flat()
    .find((name) => properties && !Object.hasOwn(properties, name as string));
  if (unknown !== undefined)
    return `${at}.required names ${JSON.stringify(unknown)}, which is none of its properties.`;
  if (pattern !== undefined && !attempt(() => new RegExp(pattern as string, 'u')))
    return `${at}.pattern is no regular expression.`;
  if ('$ref' in node && target(root, node.$ref) === undefined)
    return `${at}.$ref must lead to a place in this schema, as #/$defs/name does.`;
  const inner: [string, unknown][] = [
    ...['properties', '$defs', 'definitions', 'anyOf', 'oneOf', 'allOf'].flatMap((key) =>
      Object.entries(Object(node[key])).map(([name, one]): [string, unknown] => [`${key}.${name}`, one]),
    ),
    ...[items ?? []].flat().map((one): [string, unknown] => ['items', one]),
  ];
  for (const [place, one] of inner) {
    const fault = schemaFault(root, one, `${at}.${place}`);
    if (fault) return fault;
  }
  return undefined;
}
