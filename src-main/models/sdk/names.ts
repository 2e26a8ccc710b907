// Names and ids in the forms that services take. Each follows from the original alone, so no round changes it.
import { hash } from 'node:crypto';
import { isRecord } from '../../domain/record';
import type { JsonSchema } from '../../protocol/team/model';

const PLAIN_NAME = /^[a-zA-Z_][\w-]{0,63}$/;
const MARKED = /_[\da-f]{10}$/;

const digestOf = (text: string, length: number): string => hash('sha256', text).slice(0, length);

/** A name that must change ends in a digest of itself. So does one that looks changed, which keeps the two apart. */
export function wireName(name: string): string {
  if (PLAIN_NAME.test(name) && !MARKED.test(name)) return name;
  const plain = name.replace(/[^\w-]/g, '_').replace(/^(?![a-zA-Z_])/, '_');
  // The end of a long name says most about what the tool does.
  const short = plain.length > 53 ? `${plain.slice(0, 20)}_${plain.slice(-32)}` : plain;
  return `${short}_${digestOf(name, 10)}`;
}

/** Anthropic holds the names of a tool's parameters to nearly the same rule. */
export const wireKey = (key: string): string => (/^[\w.-]{1,64}$/.test(key) ? key : wireName(key));

export function renamed(
  fields: Record<string, unknown>,
  nameOf: (key: string) => string,
): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [nameOf(key), value]));
}

export function withWireKeys(schema: JsonSchema): JsonSchema {
  const { properties, required } = schema;
  return {
    ...schema,
    properties: isRecord(properties) ? renamed(properties, wireKey) : properties,
    ...(Array.isArray(required) && { required: required.map(String).map(wireKey) }),
  };
}

export function wireCallId(id: string, accepted: RegExp): string {
  return accepted.test(id) ? id : digestOf(id, 9);
}
