import type { OutputUnit } from '@cfworker/json-schema';
import { fail } from '../../domain/problem';
import { isRecord } from '../../domain/record';
import type { JsonSchema } from '../../protocol/team/model';
import { ToolSchema, namesIn, requiredIn } from './schema';

const MAX_FAULTS = 8;
/** These only say that a fault follows. */
const SUMMARIES =
  /^(\$ref|allOf|anyOf|if|(additional|pattern|unevaluated)?properties|(prefix|additional)?items)$/i;

function describe({ keyword, instanceLocation, error }: OutputUnit): string {
  const path = decodeURI(instanceLocation).split('/').slice(1);
  const missing = keyword === 'required' && /"(.*)"/.exec(error)?.[1];
  if (missing) return `"${[...path, missing].join('.')}" is missing`;
  if (keyword === 'false') return `"${path.join('.')}" is not allowed`;
  const words = error.replace(/^Instance (type )?/, '').replace(/\.$/, '');
  return path.length > 0 ? `"${path.join('.')}": ${words}` : words;
}

function faultsIn(units: OutputUnit[]): string[] {
  // A known field with a wrong value is also reported as an unknown one.
  const explained = new Set(units.flatMap((unit) => (unit.keyword === 'false' ? [] : unit.instanceLocation)));
  const telling = units.filter(({ keyword, instanceLocation }) =>
    keyword === 'false' ? !explained.has(instanceLocation) : !SUMMARIES.test(keyword),
  );
  return [...new Set((telling.length > 0 ? telling : units).slice(0, MAX_FAULTS).map(describe))];
}

/** A copy without prototypes, or every object would seem to have a "constructor". */
function bare(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value), (_, part: unknown) =>
    isRecord(part) ? Object.setPrototypeOf(part, null) : part,
  );
}

/** In words, where a value does not fit. */
export function faultsOf(value: unknown, schema: JsonSchema): string[] {
  const units = ToolSchema.of(schema).faults(bare(value));
  return units ? faultsIn(units) : ['The schema cannot be applied'];
}

/** Throws an error that tells a model how to call the tool. A schema that cannot be applied is left to its tool. */
export function checkArguments(
  tool: string,
  given: unknown,
  parameters: JsonSchema,
): Record<string, unknown> {
  const schema = ToolSchema.of(parameters);
  const ways = schema.alternatives([schema.root]);
  const required = requiredIn(ways.flat()).filter((name) =>
    ways.every((way) => requiredIn(way).includes(name)),
  );
  let faults = ['The arguments must be an object'];
  if (isRecord(given)) {
    const copy = bare(given);
    faults = faultsIn(schema.faults(copy) ?? schema.faults(copy, { required }) ?? []);
    if (faults.length === 0) return given;
  }
  const usage = [...new Set([...namesIn(ways.flat()), ...required])].map((name) =>
    required.includes(name) ? name : `${name} (optional)`,
  );
  const takesNothing = schema.root.properties !== undefined || schema.root.additionalProperties === false;
  return fail(
    'invalid_call',
    `${faults.join('; ')}. ${tool} takes: ${usage.join(', ') || (takesNothing ? 'nothing' : 'an object')}.`,
  );
}
