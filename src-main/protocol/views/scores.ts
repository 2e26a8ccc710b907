import type { Problem } from '../problem';
import type { CaseName, CheckColumn, Trial } from '../team/checks';

/** One pass of a team's checks: on one version of the team, and one model. */
export interface Score extends CheckColumn {
  score_id: number;
  at: number;
  /** Changes with all that could change a run: the team, its inner teams, its skills and the default model. */
  version: string;
  state: 'running' | 'interrupted' | 'stopped' | 'done';
  passed: number;
  /** The trials that have a verdict, of `planned`. */
  total: number;
  planned: number;
  /** The pass rate's 95% interval, as shares from 0 to 1. */
  interval: [number, number];
  /** How many of the verdicts are a model's. */
  model_judged: number;
  /** The models that answered. */
  models: string[];
  tokens: number;
  milliseconds: number;
  cost: number | null;
  checks: ScoredCheck[];
}

export interface ScoredCheck {
  id: string;
  name: string;
  planned: number;
  /** Why it could not be run to its end. */
  problem?: Problem;
}

/** Two sets of trials, on the cases that both have. A case that ran several times counts by its pass rate. */
export interface Comparison {
  cases: number;
  fixed: CaseChange[];
  broke: CaseChange[];
  /** How often so uneven a count would come about if both were equally good. */
  chance: number;
}

export interface CaseChange {
  case: CaseName;
  before: Trial;
  after: Trial;
}

export interface CaseTable {
  columns: string[];
  rows: number;
  first: Record<string, unknown>;
  /** What was left out, or may have been misread. */
  notes: string[];
}
