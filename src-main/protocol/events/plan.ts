import { z } from 'zod';

export const UPDATE_PLAN = 'update_plan';
export const PLAN_MAX = { steps: 30, chars: 200 };
export const PLAN_STATUSES = ['pending', 'in_progress', 'completed'] as const;

/** What an agent means to do, as the user is shown it. */
export const PlanSteps = z
  .array(z.object({ text: z.string().min(1).max(PLAN_MAX.chars), status: z.enum(PLAN_STATUSES) }))
  .max(PLAN_MAX.steps);
export type PlanSteps = z.infer<typeof PlanSteps>;
