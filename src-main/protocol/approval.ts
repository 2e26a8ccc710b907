import { z } from 'zod';

export const Effect = z.enum(['read', 'idempotent', 'write']);
export type Effect = z.infer<typeof Effect>;

/** What a skill is about to do, exactly, for a person to judge. */
export const Preview = z.object({
  /** A verb phrase, such as "Write report.md". */
  title: z.string(),
  format: z.enum(['command', 'diff', 'json', 'text']),
  body: z.string(),
  /** What "allow always" covers, in words, within this skill and agent: "the command `npm test`". */
  scope: z.string(),
  /** The host to which private text could go. Only the engine sets it. */
  sends_to: z.string().optional(),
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
