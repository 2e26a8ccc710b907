// A run as the timeline reads it: a window at a time, so that no answer grows with the length of the run.
import { z } from 'zod';
import type { Fate } from '../events/debug';
import type { EventBody, RunEvent, RunSummary, Via } from '../events/events';
import type { Prompt, StepOutcome } from '../events/step';
import { type Message, PERFORMATIVES } from '../hiacp';
import type { Usage } from '../team/model';

export const TRACE_MAX = {
  rowsPerWindow: 500,
  searchChars: 200,
  hits: 1000,
  /** A run of up to this many events is its own excerpt. */
  wholeEvents: 1500,
  /** From this many events on, a run's outline is saved. A shorter run is outlined about as fast as a file is read. */
  unsavedEvents: 5000,
} as const;

const Seq = z.int().positive();
const run_id = z.string().min(1);
const needle = z
  .string()
  .max(TRACE_MAX.searchChars, `A search may have at most ${TRACE_MAX.searchChars} characters.`);

/** A row must pass every part that is given and not empty. */
export const TraceFilter = z.object({
  agents: z.array(z.string()).optional(),
  performatives: z.array(z.enum(PERFORMATIVES)).optional(),
  conversation: z.string().optional(),
  failed: z.boolean().optional(),
  /** Leaves out the messages that only say that a request has arrived. */
  without_acknowledgements: z.boolean().optional(),
  text: needle.optional(),
});
export type TraceFilter = z.infer<typeof TraceFilter>;

export const RowsQuery = z.object({
  run_id,
  /** The table and the sequence go by time. The waterfall is a tree of tasks and steps. */
  view: z.enum(['table', 'sequence', 'waterfall']),
  filter: TraceFilter.default({}),
  /** Waterfall rows whose children are left out. */
  folded: z.array(Seq).default([]),
  /** Without it, the window is the last one. */
  offset: z.int().nonnegative().optional(),
  limit: z.int().positive().max(TRACE_MAX.rowsPerWindow),
  /** An event whose row is wanted, wherever it is. */
  find: Seq.optional(),
});
export type RowsQuery = z.output<typeof RowsQuery>;

export const ExcerptQuery = z.object({
  run_id,
  /** The run as it stood after this event. */
  until: Seq.optional(),
  /** An event that must be in it, with its task. */
  pin: Seq.optional(),
  /** Events that the asker has, which are not sent again. */
  known: z.array(Seq).default([]),
});
export type ExcerptQuery = z.output<typeof ExcerptQuery>;

export const DetailQuery = z.object({ run_id, seq: Seq });

export const SearchTextQuery = z.object({
  text: needle.regex(/\S/, 'There is nothing to search for.'),
  /** Without it, all runs are searched, newest first. */
  run_id: run_id.optional(),
  limit: z.int().positive().max(TRACE_MAX.hits).default(100),
});
export type SearchTextQuery = z.output<typeof SearchTextQuery>;

/** A step's events share one row. Any other row is one event, and has its type as its kind. */
export type RowKind = 'model' | 'skill' | 'tool' | EventBody['type'];

export interface PlainText {
  /** It stands between the two agents, or after the one. */
  verb: string;
  text: string;
}

export interface RowText {
  kind: RowKind;
  from?: string;
  to?: string;
  /** A message's performative, or else what happened. */
  act: string;
  via?: Via;
  /** How a person changed or wrote the message in the debugger. */
  by_hand?: Fate;
  /** One line. */
  summary: string;
}

/** The life of a task or step. It waits from the row's `at`, and works from `begun`. */
export interface Span {
  begun: number | null;
  ended: number | null;
  /** From when to when within it Muster was not running the run. */
  gaps: [number, number][];
  waits_for: 'agent' | 'slot' | 'person';
  /** It ended in a failure, a refusal or an error. */
  lost: boolean;
}

export interface TraceRow extends RowText {
  /** Of its first event. */
  seq: number;
  at: number;
  failed: boolean;
  /** Where `act` and `summary` have a performative or JSON. */
  plain?: PlainText;
  /** A message that answers, accepts or cancels a request. */
  answers?: boolean;
  span?: Span;
  tokens?: number;
  /** In the waterfall. */
  tree?: { depth: number; parent: boolean; critical: boolean };
  /** In the sequence: who has an open task just before this row, and just after. */
  busy?: { before: string[]; after: string[] };
}

export interface RowWindow {
  total: number;
  offset: number;
  rows: TraceRow[];
  /** In the sequence: everyone in any of the rows that pass the filter, in order of appearance. */
  lanes: string[];
  /** The row that stands for `find` or, if none does, the last one before it. */
  found: { index: number; seq: number; exact: boolean } | null;
}

export interface RunTotals {
  events: number;
  last_at: number;
  messages: number;
  tasks: number;
  skill_calls: number;
  failures: number;
  /** Model calls that gave nothing, and were made again. */
  retries: number;
  /** Where failures are, thinned out to at most one for each hundredth of the run. */
  marks: number[];
  usage: { total: Usage; agents: [string, Usage][] };
}

/**
 * Events that fold into a `RunState`: all of a short run's, and of a long one what is open, what waits for a person
 * and what came last. Prompts and the tasks of a dead agent are taken out of them.
 */
export interface Excerpt {
  seqs: number[];
  /** Those of them that were not known, as a JSON array. One text crosses to a window much faster than objects do. */
  json: string;
  /** Of the whole run, whatever `until` is. */
  totals: RunTotals;
  /** The time at `until`, and the rows on either side of it that a replay stops at. */
  place: { at: number; previous: number | null; next: number | null };
}

export interface RowDetail {
  row: TraceRow;
  /** For a step, its `step_started`. */
  event: RunEvent;
  conversation_id?: string;
  /** The request of the task that the row belongs to, and the messages that answer it. */
  exchange: { seq: number; at: number; message: Message }[];
  outcome?: StepOutcome;
  /** For a model call: exactly what the model was given. */
  prompt?: Prompt;
  /** Earlier turns of the chat that were in the prompt, and have been deleted since. */
  missing_turns?: number;
  /** Of a model call, or of a task's own calls. */
  usage?: Usage;
}

export interface Evidence {
  seq: number;
  label: string;
}

export interface Finding {
  kind:
    | 'failed'
    | 'limit'
    | 'loop'
    | 'shortened'
    | 'retries'
    | 'died'
    | 'timeout'
    | 'errors'
    | 'warning'
    | 'never_asked';
  /** A `note` may well be as intended. */
  level: 'problem' | 'note';
  /** Of the problem behind it, by which a view finds the settings that mend it. */
  code?: string;
  text: string;
  hint?: string;
  evidence: Evidence[];
}

export interface TimeShare {
  kind: 'model' | 'skill' | 'slot' | 'person' | 'paused' | 'other';
  label: string;
  milliseconds: number;
  /** The row that took the most of it. */
  seq: number;
}

export interface Diagnosis {
  findings: Finding[];
  /** The critical path, by what it was spent on, longest first. The shares add up to the run's time so far. */
  time: { text: string; milliseconds: number; shares: TimeShare[] };
}

export interface Hit extends Pick<TraceRow, 'kind' | 'from' | 'to' | 'act' | 'plain'> {
  run_id: string;
  seq: number;
  /** `from` and `to` by the names that they had in that run. */
  route: string[];
  /** The text before the match, the match, and the text after it. */
  around: [string, string, string];
}

export interface Hits {
  hits: Hit[];
  /** There were more than the limit. */
  more: boolean;
  runs: RunSummary[];
}
