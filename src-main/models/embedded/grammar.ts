// Turns a JSON schema into a llama.cpp grammar. node-llama-cpp's own converter knows no `anyOf`, and makes every
// property required, which would force a model to invent a value for each optional argument.
import { isRecord } from '../../domain/record';

/** llama.cpp unrolls a repetition, so larger bounds are left to the check of the arguments. */
const MAX_COUNTED = 200;

// Whitespace and digits are bounded, or a small model may write them for ever.
const BASICS = String.raw`
gap ::= " "?
comma ::= "," gap
char ::= [^"\\\x00-\x1F] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4})
string ::= "\"" char* "\""
natural ::= "0" | [1-9] [0-9]{0,15}
fraction ::= ("." [0-9]{1,16})?
number ::= "-"? natural fraction ([eE] [-+]? [0-9]{1,2})?
boolean ::= "true" | "false"
null ::= "null"
object ::= "{" (string ":" gap value (comma string ":" gap value)*)? "}"
value ::= string | number | boolean | null | object | "[" (value (comma value)*)? "]"
`;

type Schema = Record<string, unknown>;

const literal = (value: unknown): string => JSON.stringify(JSON.stringify(value));
const either = (choices: string[]): string => `(${choices.join(' | ')})`;
const listIn = (value: unknown): unknown[] | undefined =>
  Array.isArray(value) && value.length > 0 ? value : undefined;

function boundsOf(least: unknown, most: unknown): [number, number] {
  const counted = (bound: unknown): number | undefined =>
    Number.isInteger(bound) && Number(bound) >= 0 && Number(bound) <= MAX_COUNTED ? Number(bound) : undefined;
  const min = counted(least) ?? 0;
  return [min, Math.max(min, counted(most) ?? Infinity)];
}

const times = (min: number, max: number): string => `{${min},${max === Infinity ? '' : max}}`;

const targetOf = ({ $ref }: Schema, scope: Schema): unknown => scope[String($ref).split('/').at(-1) ?? ''];

function branchesOf({ properties, anyOf, oneOf, allOf }: Schema): unknown[] | undefined {
  return properties ? undefined : listIn(anyOf ?? oneOf ?? (listIn(allOf)?.length === 1 ? allOf : undefined));
}

/** A reference that reaches itself before any text is written would be left recursion, which llama.cpp refuses. */
function leadsBack(reference: Schema, scope: Schema): boolean {
  const reached = new Set([targetOf(reference, scope)]);
  for (const schema of reached) {
    if (!isRecord(schema)) continue;
    for (const next of schema.$ref ? [targetOf(schema, scope)] : (branchesOf(schema) ?? []))
      reached.add(next);
  }
  return reached.has(reference);
}

class Grammar {
  readonly rules: string[] = [];
  private readonly names = new Map<Schema, string>();

  /** The rule's name. `scope` holds the definitions in reach: each tool's schema brings its own. */
  ruleFor(schema: unknown, scope: Schema): string {
    if (!isRecord(schema)) return 'value';
    const known = this.names.get(schema);
    if (known) return known;
    const at = this.rules.push('') - 1;
    this.names.set(schema, `r${at}`);
    const own = [schema.$defs, schema.definitions].filter(isRecord);
    this.rules[at] = `r${at} ::= ${this.bodyOf(schema, Object.assign({}, scope, ...own))}`;
    return `r${at}`;
  }

  private bodyOf(schema: Schema, scope: Schema): string {
    if ('const' in schema) return literal(schema.const);
    const options = listIn(schema.enum);
    if (options) return either(options.map(literal));
    if (typeof schema.$ref === 'string') {
      const target = targetOf(schema, scope);
      return leadsBack(schema, scope) ? 'value' : this.ruleFor(target, scope);
    }
    const branches = branchesOf(schema);
    if (branches) return either(branches.map((branch) => this.ruleFor(branch, scope)));
    const types = listIn(schema.type) ?? [schema.type ?? (schema.properties ? 'object' : undefined)];
    return either(types.map((type) => this.typed(type, schema, scope)));
  }

  private typed(type: unknown, schema: Schema, scope: Schema): string {
    const signed = !(Number(schema.minimum ?? schema.exclusiveMinimum) >= 0);
    switch (type) {
      case 'object':
        return this.objectOf(schema, scope);
      case 'array':
        return this.arrayOf(schema, scope);
      case 'string':
        return String.raw`"\"" char${times(...boundsOf(schema.minLength, schema.maxLength))} "\""`;
      case 'integer':
        return signed ? '"-"? natural' : 'natural';
      case 'number':
        return signed ? 'number' : 'natural fraction';
      case 'boolean':
      case 'null':
        return type;
      default:
        return 'value';
    }
  }

  private arrayOf(schema: Schema, scope: Schema): string {
    const [min, max] = boundsOf(schema.minItems, schema.maxItems);
    if (max === 0) return '"[]"';
    const item = this.ruleFor(schema.items, scope);
    const more = max > 1 ? ` (comma ${item})${times(Math.max(0, min - 1), max - 1)}` : '';
    return `"[" (${item}${more})${min === 0 ? '?' : ''} "]"`;
  }

  /** Properties come in the schema's order, which is the order that the prompt shows. */
  private objectOf({ properties, required, additionalProperties }: Schema, scope: Schema): string {
    if (!isRecord(properties)) {
      if (additionalProperties === false) return '"{}"';
      const pair = `string ":" gap ${this.ruleFor(additionalProperties, scope)}`;
      return `"{" (${pair} (comma ${pair})*)? "}"`;
    }
    const fields = Object.entries(properties).map(([key, property]) => ({
      pair: `${literal(key)} ":" gap ${this.ruleFor(property, scope)}`,
      needed: listIn(required)?.includes(key) ?? false,
    }));
    if (fields.length === 0) return '"{}"';
    // The first property written has no comma. It is any one up to the first that is required.
    const firstNeeded = fields.findIndex(({ needed }) => needed);
    const starts = fields.slice(0, firstNeeded + 1 || undefined).map(({ pair }, at) => {
      const rest = fields.slice(at + 1).map((next) => `(comma ${next.pair})${next.needed ? '' : '?'}`);
      return [pair, ...rest].join(' ');
    });
    return `"{" ${either(starts)}${firstNeeded < 0 ? '?' : ''} "}"`;
  }
}

/** Holds structure, types, enums and small counts. Patterns, formats and numeric ranges are not held. */
export function grammarFor(schema: Schema): string {
  const grammar = new Grammar();
  return [`root ::= ${grammar.ruleFor(schema, {})}`, ...grammar.rules, BASICS].join('\n');
}
