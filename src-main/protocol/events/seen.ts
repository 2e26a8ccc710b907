// What an agent has seen of the workspace's files. A write is checked against it.
import { z } from 'zod';

const file = { path: z.string(), /** A hash of the file's bytes. */ version: z.string() };

/** What one skill call showed of a file, or did to it. It is stored in the step's outcome. */
export const FileView = z.discriminatedUnion('kind', [
  /** The result holds the characters `from` to `to` of the file's text, which has `length` in all. */
  z.object({ kind: z.literal('text'), ...file, from: z.int(), to: z.int(), length: z.int() }),
  /** The result holds some lines, or the text in another form, such as HTML without its tags. */
  z.object({ kind: z.enum(['part', 'converted']), ...file }),
  /** The call gave all of the text: for a file that is new or the agent's own, or in the place of somebody else's. */
  z.object({ kind: z.enum(['created', 'rewritten']), ...file }),
  z.object({ kind: z.literal('edited'), ...file, base: z.string() }),
  /** The call changed it in some other way, such as with a command. */
  z.object({ kind: z.literal('touched'), path: z.string() }),
]);
export type FileView = z.infer<typeof FileView>;

/** The last version of a file that an agent has met, and how much of it the agent has. */
export const SeenFile = z.object({
  ...file,
  /** `own`: it made the text. `whole`: all of it is in the prompt. `earlier`: all of it was, but is no longer. */
  extent: z.enum(['own', 'whole', 'earlier', 'part', 'converted']),
});
export type SeenFile = z.infer<typeof SeenFile>;

/** What a skill call's writes are checked against. */
export interface Knowledge {
  files: SeenFile[];
  /** Whether a model made the call, and has a skill with which to read a file first. */
  canRead: boolean;
}
