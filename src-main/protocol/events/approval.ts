import { z } from 'zod';
import { PaymentOrder } from './money';

export const Effect = z.enum(['read', 'idempotent', 'write']);
export type Effect = z.infer<typeof Effect>;

/** A file of the workspace that an approval is about. The call is held to it. */
export const ApprovedFile = z.object({
  path: z.string(),
  /** The path as the skill gave it. */
  given: z.string().optional(),
  /** The version that the diff was made from, unless the file is new. */
  version: z.string().optional(),
  is_new: z.boolean().optional(),
  /** Why the file needs an approval of its own. */
  guard: z.enum(['secret', 'replaces_secret', 'runs_commands']).optional(),
});
export type ApprovedFile = z.infer<typeof ApprovedFile>;

/** What a skill is about to do, exactly, for a person to judge. */
export const Preview = z.object({
  /** A verb phrase, such as "Write report.md". */
  title: z.string(),
  format: z.enum(['command', 'diff', 'json', 'text', 'files']),
  body: z.string(),
  /** What "allow always" covers, in words, within this skill and agent: "the command `npm test`". */
  scope: z.string(),
  /** For a plain command: its first word, its first two and so on. An approval of any of these covers it. */
  prefixes: z.array(z.string()).optional(),
  /** The one of them that is offered. */
  usual_prefix: z.string().optional(),
  /** The host to which private text could go. Only the engine sets it. */
  sends_to: z.string().optional(),
  /** What can allow it beforehand, if not also `--allow`: a grant for this scope, or nothing. */
  standing: z.enum(['grant', 'none']).optional(),
  /** For a command that no sandbox holds: when an agent last changed what it may run. An older grant has ended. */
  changed_at: z.number().optional(),
  /** It is a built-in skill's command, which a sandbox holds. A skill cannot set this, nor `undoable`. */
  sandboxed: z.boolean().optional(),
  /** An undo can take back all that it does, so the free mode does not ask. */
  undoable: z.boolean().optional(),
  files: z.array(ApprovedFile).optional(),
  /** What protects the user, or that nothing does. */
  note: z.string().optional(),
  /** The note is a warning. */
  unprotected: z.boolean().optional(),
});
export type Preview = z.infer<typeof Preview>;

/** `permission`: may the skill run? `unknown_outcome`: it was running at a crash, so what now? */
export const DECISIONS = {
  permission: ['allow-once', 'allow-always', 'deny'],
  unknown_outcome: ['retry', 'skip', 'supply'],
} as const;

export const Decision = z.enum([...DECISIONS.permission, ...DECISIONS.unknown_outcome]);
export type Decision = z.infer<typeof Decision>;

export const Approval = z.object({
  approval_id: z.string(),
  kind: z.enum(['permission', 'unknown_outcome']),
  agent_id: z.string(),
  task_id: z.string(),
  step_id: z.string(),
  skill: z.string(),
  preview: Preview,
  /** Set where allowing it moves money. It is no part of the preview, so that only the engine can set it. */
  payment: PaymentOrder.optional(),
});
export type Approval = z.infer<typeof Approval>;

export type OpenApproval = Approval & { run_id: string; team_name: string; created_at: number };

/** A standing "allow always". */
export interface Grant {
  grant_id: number;
  team_path: string;
  agent_id: string;
  skill: string;
  scope: string;
  created_at: number;
}
