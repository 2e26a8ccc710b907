import { z } from 'zod';

export const UPDATE_PLAN = 'update_plan';
export const PLAN_MAX = { steps: 30, chars: 200 };
export const PLAN_STATUSES = ['pending', 'in_progress', 'completed'] as const;

/** What an agent means to do, as the user is shown it. */
export const PlanSteps = z
  .array(
    z.object({
      text: z.string().min(1).max(PLAN_MAX.chars),
      status: z.enum(PLAN_STATUSES),
      /** Set where no model wrote it: it is a part of the user's request, or a stage of Muster's routine. */
      source: z.enum(['request', 'routine']).optional(),
    }),
  )
  .max(PLAN_MAX.steps);
export type PlanSteps = z.infer<typeof PlanSteps>;

/** How far a small model's routine on a project has come. With `none`, there was nothing to change after all. */
export const Stage = z.enum(['work', 'test', 'find', 'change', 'review', 'done', 'none']);
export type Stage = z.infer<typeof Stage>;
