import type { RunSummary } from '../events/events';
import type { Usage } from '../team/model';
import type { Agent } from '../team/team';

/** A message, or a skill call with its outcome. */
export interface Item {
  seq: number;
  kind: 'request' | 'reply' | 'notice' | 'skill';
  from: string;
  /** An agent's id, or for a skill call the skill's name. */
  to: string;
  /** Cut to `MAX.comparedChars`; the whole text is what was compared. */
  text: string;
  failed?: boolean;
  by_hand?: boolean;
}

/** What stands at the same place in the two runs, or a stretch of rows that are the same in both. */
export type ComparedRow = { depth: number; same: boolean; a?: Item; b?: Item } | { skipped: number };

export interface ComparedRun {
  run: RunSummary;
  agents: Agent[];
  messages: number;
  usage: Usage;
  /** The part of `usage` that a fork took over, and did not spend. */
  reused: { calls: number; tokens: number };
  /** Without waits for a person, pauses, and time while no host had the run. */
  milliseconds: number;
  tokens_by_agent: [agent: string, tokens: number][];
}

export interface Comparison {
  a: ComparedRun;
  b: ComparedRun;
  /** How the second run's team differs from the first's, in words. */
  changes: string[];
  /** The earliest difference. Null where the runs said and did the same. */
  divergence: { a?: Item; b?: Item } | null;
  differences: number;
  /** Each request with all that came of it, then the next. At most `MAX.comparedRows`. */
  rows: ComparedRow[];
  /** How many differences are not among the rows. */
  more: number;
}
