// Reads the JSON that models write, and the schemas that they write it for.
import { jsonrepair } from 'jsonrepair';
import { attempt, parseJson } from '../domain/attempt';
import { isTooDeep } from '../domain/nesting';
import { recordOf } from '../domain/record';
import { MAX } from '../protocol/limits';
import type { JsonSchema } from '../protocol/team/model';

/** Valid JSON is never repaired: the repair misreads strings that hold an unmatched bracket, as code often does. */
export function parseLoosely(text: string): unknown {
  const mended = (): unknown => (text.length > MAX.repairedChars ? undefined : JSON.parse(jsonrepair(text)));
  const value = parseJson(text) ?? attempt(mended);
  return isTooDeep(value) ? undefined : value;
}

export function propertiesOf(schema: JsonSchema): Record<string, JsonSchema> {
  return recordOf(schema.properties) as Record<string, JsonSchema>;
}

export function requiredOf(schema: JsonSchema): string[] {
  return Array.isArray(schema.required) ? (schema.required as string[]) : [];
}
