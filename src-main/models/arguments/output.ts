// Reads a reply as the typed result that an agent's `output` asks for.
import { parseJson } from '../../domain/attempt';
import { isTooDeep } from '../../domain/nesting';
import type { JsonSchema } from '../../protocol/team/model';
import { parseLoosely } from '../repair';
import { endOfBrackets } from './brackets';
import { faultsOf } from './check';
import { repairForm } from './repair';

export type Reading = { value: unknown } | { faults: string };

/** The text's JSON: all of it, its one fenced block, or its one object. What breaks off is never completed. */
function jsonIn(text: string): unknown {
  const whole = parseJson(text);
  if (whole !== undefined) return whole;
  const parts = text.split(/^```\w*[ \t\r]*$/m);
  const body = (parts.length === 3 ? parts[1]! : text).trim();
  const start = body.startsWith('[') ? 0 : body.indexOf('{');
  const end = start < 0 ? undefined : endOfBrackets(body, start);
  if (end === undefined || /[{[]/.test(body.slice(0, start) + body.slice(end))) return parseJson(body);
  return parseLoosely(body.slice(start, end));
}

/** A schema that names fields and no type is meant for an object, though any text would pass it. */
export const withType = (schema: JsonSchema): JsonSchema =>
  schema.properties && !schema.type ? { type: 'object', ...schema } : schema;

export function fitOutput(given: unknown, wanted: JsonSchema): Reading {
  const schema = withType(wanted);
  if (given === undefined || isTooDeep(given)) return { faults: 'It is no whole JSON value' };
  if (faultsOf(given, schema).length === 0) return { value: given };
  const value = repairForm(given, schema);
  const faults = faultsOf(value, schema);
  return faults.length === 0 ? { value } : { faults: faults.join('; ') };
}

/** A plain text fits only a schema for a text. */
export function readOutput(text: string, schema: JsonSchema): Reading {
  const reading = fitOutput(jsonIn(text), schema);
  const isText = 'faults' in reading && faultsOf(text.trim(), withType(schema)).length === 0;
  return isText ? { value: text.trim() } : reading;
}
