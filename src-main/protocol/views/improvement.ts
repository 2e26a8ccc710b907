import { z } from 'zod';
import type { Problem } from '../problem';
import { ModelSettings } from '../team/team';
import type { Comparison } from './scores';

/** With fewer, too few are left unseen to tell a better team from a lucky one. */
export const LEAST_CASES = 10;
export const DEFAULT_BUDGET = { calls: 1000 };

export const Budget = z.object({
  /** Of any model: the team's, a judge's and the teacher's. */
  calls: z.int().positive().optional(),
  seconds: z.number().positive().optional(),
  /** In dollars. */
  cost: z.number().positive().optional(),
});
export type Budget = z.infer<typeof Budget>;
export type Spent = Required<Budget>;

export const GOALS = ['score', 'cheapest'] as const;

export const ImprovePlan = z.object({
  goal: z.enum(GOALS).default('score'),
  /** The model that reads the failures, where it is not the team's. */
  teacher: ModelSettings.pick({ provider: true, name: true }).strip().optional(),
  /** For `cheapest`: the models to try, cheapest first. By default the server's smaller ones. */
  models: z.array(z.string().min(1)).max(20).optional(),
  allow: z.array(z.string()).optional(),
  budget: Budget.optional(),
});
export type ImprovePlan = z.infer<typeof ImprovePlan>;

/** All that a search may change in a team. */
export interface AgentChange {
  agent_id: string;
  agent_name: string;
  field: 'instructions' | 'description' | 'model';
  before: string;
  after: string;
}

export interface Tally {
  passed: number;
  total: number;
}

export interface ImproveResult {
  /** Empty if nothing helped. */
  changes: AgentChange[];
  /** One sentence on the outcome. */
  summary: string;
  /** On the cases that the search never saw. Absent if it found nothing to try them with. */
  unseen?: {
    before: Tally;
    after: Tally;
    comparison: Comparison;
    model_judged: boolean;
    model_labelled: number;
  };
}

export interface Improvement extends ImprovePlan {
  /** `paused`: by the user, its budget, a problem or the end of its host. It can go on. */
  state: 'running' | 'paused' | 'done';
  spent: Spent;
  /** Calls that were answered from an earlier trial. */
  reused_calls: number;
  /** What it is at. */
  progress?: { text: string; done: number; of: number };
  /** What it has tried, oldest first. */
  log: string[];
  problem?: Problem;
  result?: ImproveResult;
}
