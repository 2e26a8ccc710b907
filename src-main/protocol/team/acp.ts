// An outside coding agent: a program that speaks the Agent Client Protocol.
import { z } from 'zod';

export const AcpProgram = z.looseObject({
  command: z.string().min(1),
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
});
export type AcpProgram = z.infer<typeof AcpProgram>;

/** The step that sends the program one prompt. All that it then does is in steps inside that one. */
export const ACP_PROMPT = 'prompt';
/** The first step inside a prompt. Its result is the session. */
export const ACP_SESSION = 'session';

export const AcpSession = z.object({
  session_id: z.string(),
  /** The command line and the folder that it belongs to. */
  program: z.string(),
  folder: z.string(),
  /** The prompt that it was last given. A process that has not seen that one is behind. */
  last_prompt: z.string(),
  /** What it has been told of undone changes. */
  undone: z.array(z.string()),
});
export type AcpSession = z.infer<typeof AcpSession>;

export const ACP_MAX = {
  startSeconds: 120,
  /** The steps inside one prompt. */
  steps: 10_000,
  /** What is kept of one tool call's input, and of its output. */
  callChars: 16_000,
  /** Programs that an agent keeps running between tasks, and for how long. */
  idlePrograms: 3,
  idleMinutes: 30,
} as const;
