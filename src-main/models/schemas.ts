// Builds the JSON Schemas to which a model's reply is held.
import type { JsonSchema } from '../protocol/team/model';
import { propertiesOf } from './repair';

/** An object that has all of these properties, and no others. */
export function closed(properties: Record<string, unknown>): JsonSchema {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

export function limitedTo(schema: JsonSchema, key: string, values: string[]): JsonSchema {
  return { ...schema, properties: { ...propertiesOf(schema), [key]: { enum: values } } };
}
