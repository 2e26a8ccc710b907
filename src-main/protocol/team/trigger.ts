import { z } from 'zod';

export const TRIGGER_KINDS = ['schedule', 'webhook', 'folder'] as const;
export type TriggerKind = (typeof TRIGGER_KINDS)[number];

export const TRIGGER_MAX = {
  triggers: 100,
  /** Firings of one trigger that wait for their turn. */
  waiting: 1000,
  /** Failed runs in a row, after which a trigger is paused. */
  failures: 5,
  /** The files that a folder's glob may match. */
  files: 50_000,
} as const;

/** It has one of `schedule`, `webhook` and `folder`. Whether it is on is never in the team's file. */
export const Trigger = z.looseObject({
  prompt: z.string().min(1),
  /** A cron pattern. */
  schedule: z.string().max(200).optional(),
  timezone: z.string().max(100).optional(),
  /** The last part of its address, `/hooks/NAME`. */
  webhook: z.string().max(100).optional(),
  /** A glob in the workspace. */
  folder: z.string().max(1000).optional(),
});
export type Trigger = z.infer<typeof Trigger>;
