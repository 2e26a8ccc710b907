import { z } from 'zod';
import { FileRef } from '../hiacp';
import { Problem } from '../problem';
import { ChatMessage, JsonSchema, ModelCapabilities, ModelReply, Picture, ToolSpec } from '../team/model';
import type { Approval, Decision, Effect } from './approval';
import type { ResultOrigin } from './private-text';
import { FileView } from './seen';

/** The `server` of a model call whose reply came from an earlier run. */
export const RECORDED = 'recording';

/**
 * A model call. Its prompt is stored as a change to the task's previous prompt, so that the journal grows
 * linearly: the first `kept` messages stay and `added` follows. The chat's last `history_turns` turns stand
 * after the system message; they are stored with their own runs.
 */
export const ModelInput = z.object({
  kind: z.literal('model'),
  model: z.string(),
  /** Left out when unchanged since the task's previous call. */
  capabilities: ModelCapabilities.optional(),
  /** Which server of a pool took the call. */
  server: z.string().optional(),
  /** `native`: with tools. `constrained`: choosing an action by a schema. `text`: writing freely. */
  mode: z.enum(['native', 'constrained', 'text']),
  /** Set where its text is no answer: the notes before a compaction, or a long argument of a call. */
  purpose: z.enum(['summary', 'argument']).optional(),
  /**
   * Set where its text is sure to begin the task's result: all of it, or what follows if it opens with `after`. From
   * any of `until` on, it is not sure.
   */
  answer: z.object({ after: z.string().optional(), until: z.array(z.string()).optional() }).optional(),
  kept: z.int().nonnegative(),
  added: z.array(ChatMessage),
  history_turns: z.int().nonnegative(),
  /**
   * Set by the engine, to find those turns again: `user` for the chat's turns with the team's work, or the id of the
   * agent whose own earlier tasks they are. Absent for the chat's bare prompts and answers.
   */
  history_of: z.string().optional(),
  /** How many of the messages in the agent's inbox this prompt holds. */
  inbox_read: z.int().nonnegative(),
  /** Left out when unchanged since the task's previous call in this mode. */
  tools: z.array(ToolSpec).optional(),
  format: JsonSchema.optional(),
  /** What was left out to fit the model's context, in words. */
  shortened: z.string().optional(),
});
export type ModelInput = z.infer<typeof ModelInput>;

export const ToolInput = z.object({
  kind: z.literal('tool'),
  name: z.string(),
  arguments: z.unknown(),
  /** True for a skill; absent for a collaboration tool. */
  skill: z.boolean().optional(),
  /** The model did not choose this step: a compaction, or the agent's `verify` command. The loop guards ignore it. */
  by_engine: z.boolean().optional(),
});
export type ToolInput = z.infer<typeof ToolInput>;

export const StepInput = z.discriminatedUnion('kind', [ModelInput, ToolInput]);
export type StepInput = z.infer<typeof StepInput>;

export const StepOutcome = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('reply'), reply: ModelReply }),
  /** `files` are those that the call made or changed. `seen` is what the agent has of files by it. */
  z.object({
    kind: z.literal('result'),
    result: z.unknown(),
    files: z.array(FileRef).optional(),
    seen: z.array(FileView).optional(),
    /** For the model, beside the result. */
    pictures: z.array(Picture).optional(),
  }),
  z.object({ kind: z.literal('error'), problem: Problem }),
]);
export type StepOutcome = z.infer<typeof StepOutcome>;

export interface Step {
  id: string;
  /** Absent while the step waits for a model slot. */
  input?: StepInput;
  outcome?: StepOutcome;
  /** What a model had written when its call failed or was stopped. */
  unfinishedText?: string;
  queued: boolean;
  /** Set once a skill's code has been let run; `attempts` counts how often. */
  effect?: Effect;
  attempts: number;
  origin?: ResultOrigin;
  /** The latest question to a person about it. */
  approval?: ApprovalState;
  /** The sequence number of its first event. */
  seq: number;
  startedAt: number;
  endedAt?: number;
}

export interface ApprovalState extends Approval {
  decision?: Decision;
  supplied?: string;
}

export interface Prompt {
  messages: ChatMessage[];
  tools?: ToolSpec[];
  format?: JsonSchema;
}
