// Reads the JSON that models write, and the schemas that they write it for.
import { jsonrepair } from 'jsonrepair';
import { isTooDeep } from '../domain/nesting';
import { MAX } from '../protocol/limits';
import type { JsonSchema } from '../protocol/team/model';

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
