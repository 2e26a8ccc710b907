import type { ToolAnnotations } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { TeamAccess } from './team-access';

export interface Call {
  access: TeamAccess;
  /** The client's name for itself. */
  client: string;
  /** Aborted once the client has cancelled the call, or gone. */
  signal: AbortSignal;
  progress(message: string): void;
}

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  description: string;
  annotations: ToolAnnotations;
  input: Shape;
  /** A failure is thrown. */
  run(input: z.output<z.ZodObject<Shape>>, call: Call): Promise<object>;
}

export const tool = <Shape extends z.ZodRawShape>(definition: Tool<Shape>): Tool<Shape> => definition;

export const READS: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };
export const ACTS: ToolAnnotations = { readOnlyHint: false, destructiveHint: true, openWorldHint: true };

/** As in Hermes, a number out of range is clamped and not refused, so the schema states no range. */
export function clamped(what: string, fallback: number, least: number, most: number): z.ZodType<number> {
  return z
    .preprocess((given) => given ?? fallback, z.coerce.number().meta({ type: 'integer' }))
    .transform((value) => Math.min(Math.max(Math.trunc(value), least), most))
    .prefault(fallback)
    .describe(what);
}

/** Takes null for "not given", but does not say so: some models' servers refuse a schema with a list of types. */
export function optional<Value>(
  schema: z.ZodType<Value>,
  what: string,
): z.ZodOptional<z.ZodType<Value | undefined>> {
  return z
    .preprocess((given) => given ?? undefined, schema.optional())
    .optional()
    .describe(what);
}

export const optionalText = (what: string): z.ZodOptional<z.ZodType<string | undefined>> =>
  optional(z.string(), what);

export const SESSION_KEY = z.string().describe('From conversations_list, or from an event');

export const iso = (at: number): string => new Date(at).toISOString();
