// The debugger's words: where a run stops, how it goes on, and what a person does to a message.
import { z } from 'zod';
import { MAX } from '../limits';
import { EDGE_KINDS } from '../team/team';

const Id = z.string().min(1).max(200);

/** On an agent, it holds all that the agent sends or gets. On an edge, the requests along it and their replies. */
export const Breakpoint = z.union([
  z.object({ agent: Id }),
  z.object({ from: Id, to: Id, kind: z.enum(EDGE_KINDS).optional() }),
]);
export type Breakpoint = z.infer<typeof Breakpoint>;

export const Breakpoints = z.array(Breakpoint).max(MAX.agents + MAX.edges);

/** `stepping` holds every message. `paused` does too, and lets no model call or skill begin. */
export const Pace = z.enum(['running', 'stepping', 'paused']);
export type Pace = z.infer<typeof Pace>;

/** What became of a held message. It has `lapsed` if the run, or its task, ended first. */
export const Fate = z.enum(['passed', 'edited', 'redirected', 'answered', 'dropped', 'lapsed']);
export type Fate = z.infer<typeof Fate>;

const text = z.string().max(MAX.resultChars).regex(/\S/, 'The message is empty.');

/** What a person does with a message. `text` replaces the part that a person would read, and `content` all of it. */
export const Intervention = z.discriminatedUnion('action', [
  z.object({
    action: z.literal('send'),
    text: text.optional(),
    content: z.record(z.string(), z.unknown()).optional(),
    /** Another receiver, by id or name. */
    to: z.string().optional(),
  }),
  z.object({ action: z.literal('answer'), text }),
  z.object({ action: z.literal('drop') }),
]);
export type Intervention = z.infer<typeof Intervention>;

/** Where a fork came from. Its events up to `seq` are copies of that run's. */
export const ForkOrigin = z.object({
  run_id: z.string(),
  seq: z.int().positive(),
  /** It remembers the turns of this chat that had ended by the time `before`. */
  chat_id: z.string(),
  before: z.number(),
});
export type ForkOrigin = z.infer<typeof ForkOrigin>;
