// What the runner and a skill host say to each other. A host loads one file, then serves one call at a time.
// resources/python/muster_host speaks the same messages, as lines of JSON.
import { z } from 'zod';
import { Problem, type Result } from '../../protocol/problem';
import type { LocalContext } from '../api';

export type ToHost =
  /** With no `path`, the built-in skills. `cache` is a folder for compiled code. */
  | { type: 'load'; path?: string; cache: string; max_chars: number }
  | CallMessage
  | { type: 'answer'; id: number; result: Result<unknown> }
  | { type: 'abort' };

export interface CallMessage {
  type: 'preview' | 'execute';
  name: string;
  arguments: Record<string, unknown>;
  agent_id: string;
  task: string;
  workspace: string;
  settings: LocalContext['settings'];
}

const lingering = z.boolean().default(false);

export const FromHost = z.discriminatedUnion('type', [
  /** Ends a load or a call. `imports` are the user's files that the host has read so far. */
  z.object({
    type: z.literal('done'),
    value: z.unknown().optional(),
    imports: z.array(z.string()),
    lingering,
  }),
  z.object({ type: z.literal('failed'), problem: Problem, lingering }),
  z.object({ type: z.literal('ask'), id: z.int(), method: z.string(), args: z.array(z.unknown()) }),
  z.object({ type: z.literal('log'), level: z.enum(['debug', 'info', 'warn', 'error']), text: z.string() }),
]);
export type FromHost = z.infer<typeof FromHost>;
