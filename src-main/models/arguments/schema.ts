// A tool's JSON Schema, read for checking and repair.
import { type OutputUnit, type Schema, dereference, validate } from '@cfworker/json-schema';
import { attempt } from '../../domain/attempt';
import { isRecord } from '../../domain/record';
import type { JsonSchema } from '../../protocol/team/model';

export type Subschema = Schema | boolean;

const SCHEMAS_KEPT = 200;
const MAX_ALTERNATIVES = 64;
/** By the schema's text, since each task is given its schemas anew. */
const known = new Map<string, ToolSchema>();

/** `format` is only a note in JSON Schema, and many servers write OpenAPI's `nullable`. */
function normalize(_key: string, part: unknown): unknown {
  if (!isRecord(part) || (typeof part.format !== 'string' && part.nullable !== true)) return part;
  const { format: _format, nullable, ...rest } = part;
  if (nullable !== true || rest.type === undefined) return rest;
  return { ...rest, type: [rest.type, 'null'].flat() };
}

export class ToolSchema {
  private readonly lookup: Record<string, Subschema>;

  private constructor(readonly root: Schema) {
    this.lookup = attempt(() => dereference(root)) ?? {};
  }

  static of(schema: JsonSchema): ToolSchema {
    const text = JSON.stringify(schema);
    const read = known.get(text) ?? new ToolSchema(JSON.parse(text, normalize) as Schema);
    if (known.size === SCHEMAS_KEPT) known.clear();
    known.set(text, read);
    return read;
  }

  /** Undefined where the schema cannot be applied, as with a reference to another document. */
  faults(value: unknown, schema: Subschema = this.root): OutputUnit[] | undefined {
    return attempt(() => validate(value, schema, '2020-12', this.lookup, false).errors);
  }

  accepts(value: unknown, schemas: Subschema[]): boolean {
    return schemas.every((schema) => !this.faults(value, schema)?.length);
  }

  /** The ways in which a value can fit all of `schemas`. Each is a list of schemas, with references and choices resolved. */
  alternatives(schemas: Subschema[], within: Subschema[] = []): Schema[][] {
    let ways: Schema[][] = [[]];
    const combine = (more: Schema[][]): void => {
      ways = ways.flatMap((way) => more.map((other) => [...way, ...other])).slice(0, MAX_ALTERNATIVES);
    };
    for (const schema of schemas) {
      if (!isRecord(schema) || within.includes(schema)) continue;
      const { $ref, __absolute_ref__: address = $ref, allOf, anyOf, oneOf } = schema as Schema;
      const path = [...within, schema];
      combine([[schema]]);
      combine(this.alternatives([(address && this.lookup[address]) || true, ...[allOf ?? []].flat()], path));
      for (const choices of [anyOf, oneOf].filter(Array.isArray)) {
        combine(choices.flatMap((choice: Subschema) => this.alternatives([choice], path)));
      }
    }
    return ways;
  }
}

export const namesIn = (way: Schema[]): string[] => [
  ...new Set(way.flatMap(({ properties }) => Object.keys(properties ?? {}))),
];

export const requiredIn = (way: Schema[]): string[] => [
  ...new Set(way.flatMap(({ required }) => (Array.isArray(required) ? required : []))),
];
