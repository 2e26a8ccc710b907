import { z } from 'zod';

/** A command's input is checked against its schema. `Output` is a type alone, since the engine is trusted. */
export function command<Shape extends z.ZodRawShape>(shape: Shape) {
  return <Output = null>() => ({ input: z.object(shape) }) as { input: z.ZodObject<Shape>; output: Output };
}

export const path = z.string().min(1);
export const team_path = path;
export const run_id = z.string().min(1);
export const modelName = z.string().trim().min(1).max(4096);
/** Any name by which the caller can `cancel` a long command. */
export const ticket = z.string().max(100).optional();
