import { z } from 'zod';
import type { Ending } from '../events/events';
import { Mode } from '../events/mode';
import { MAX } from '../limits';
import type { Problem } from '../problem';
import type { ResultDetails } from './result';
import type { CaseTable } from './scores';

export const RESULT_FORMATS = ['csv', 'xlsx', 'jsonl'] as const;
export type ResultFormat = (typeof RESULT_FORMATS)[number];

const Path = z.string().trim().min(1).max(4096);

export const BatchSource = z.object({
  /** A CSV file, a workbook, a JSONL file or a folder. */
  source: Path,
  sheet: z.string().max(200).optional(),
});
export type BatchSource = z.infer<typeof BatchSource>;

/** The team, the source and `out` together name a batch. The rest may change. */
export const BatchPlan = BatchSource.extend({
  team_path: Path,
  out: Path,
  prompt: z.string().max(MAX.promptChars).regex(/\S/, 'The prompt is empty.'),
  /** Values for the team's inputs. A `{name}` in one is filled as in the prompt. */
  inputs: z.record(z.string(), z.string().max(MAX.promptChars)).optional(),
  workspace: Path.optional(),
  mode: Mode.optional(),
});
export type BatchPlan = z.infer<typeof BatchPlan>;

export type RowInput = Record<string, unknown>;

export interface SourcePreview extends CaseTable {
  is_folder: boolean;
  /** A path for the results, beside the source, that nothing has yet. */
  free_out: string;
}
/** `needs_you`: its run waits for an approval or an answer. */
export type RowState = 'waiting' | 'running' | 'needs_you' | 'interrupted' | Ending;

/** As `run --json` prints it. A row that could not start has no run. */
export interface RowResult extends ResultDetails {
  run_id: string | null;
  chat_id?: string;
  status: Ending;
  answer: string | null;
  error: Problem | null;
  /** The id of the agent whose answer it is. */
  answered_by?: string;
}

export interface BatchRow {
  /** Counted from 1. */
  row: number;
  input: RowInput;
  state: RowState;
  run_id: string | null;
  result?: RowResult;
}

export interface Batch extends BatchPlan {
  batch_id: string;
  created_at: number;
  columns: string[];
  notes: string[];
  /** `interrupted`: its host ended without a stop. `pausing`: it starts no more rows. */
  state: 'idle' | 'running' | 'pausing' | 'interrupted';
  /** Why it stopped by itself, or could not write its results. */
  problem?: Problem;
  /** `failed` has the rows that were stopped too, and `started` those that have begun and not ended. */
  counts: Record<'all' | 'waiting' | 'started' | 'completed' | 'failed', number>;
  /** In dollars. Null if no model had a price. */
  cost: number | null;
  /** While it runs, once some rows have ended. */
  seconds_left?: number;
}
