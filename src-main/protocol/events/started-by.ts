import { z } from 'zod';
import { TRIGGER_KINDS } from '../team/trigger';

/** What began a run at which no person sits. `name` is a trigger's schedule, name or glob, or the model that was asked. */
export const StartedBy = z.object({ kind: z.enum([...TRIGGER_KINDS, 'api']), name: z.string() });
export type StartedBy = z.infer<typeof StartedBy>;

/** What a client of the HTTP API sent before its last message. The client keeps the chat, and Muster does not. */
export const ClientChat = z.object({
  system: z.string(),
  turns: z.array(z.object({ prompt: z.string(), answer: z.string().nullable() })),
  /** It reads the answer as that is written. */
  streams: z.boolean().optional(),
  /** The JSON Schema that it wants the answer to fit. */
  output: z.record(z.string(), z.unknown()).optional(),
});
export type ClientChat = z.infer<typeof ClientChat>;
