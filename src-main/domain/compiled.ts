import { z } from 'zod';

const known = new WeakMap<z.ZodType, z.ZodType>();

/** The same checks as generated code, for a schema that every message passes. It is made at first use, to keep start-up short. */
export function compiled<Schema extends z.ZodType>(schema: Schema): Schema {
  if (!known.has(schema)) known.set(schema, z.compile(schema));
  return known.get(schema) as Schema;
}
