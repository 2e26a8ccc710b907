// A check is a request to a team, with what its run must show.
import { z } from 'zod';
import { Mode } from '../events/mode';
import { MAX } from '../limits';
import type { Problem } from '../problem';

export const CHECK_VERSION = 1;
export const MAX_TIMES = 100;
export const MAX_CASES = 2000;

const Phrases = z.array(z.string().min(1)).max(200);
const Hop = z.object({ from: z.string().min(1), to: z.string().min(1) });
export type Hop = z.infer<typeof Hop>;

export const Expectations = z.object({
  /** Letter case and spacing make no difference. */
  contains: Phrases.optional(),
  lacks: Phrases.optional(),
  /** A regular expression, in any letter case. */
  matches: z.string().min(1).max(2000).optional(),
  asks: z.array(Hop).max(MAX.edges).optional(),
  never_asks: z.array(Hop).max(MAX.edges).optional(),
  /** Fields of the typed result, and their values. */
  output: z.record(z.string(), z.unknown()).optional(),
  /** Files that must be in the workspace afterwards: their paths, or for each path the phrases that it holds. */
  files: z
    .union(
      [Phrases, z.record(z.string(), z.union([z.string(), Phrases]).nullable())],
      'Give a list of paths, or for each path the phrases that the file holds',
    )
    .optional(),
  /** It must exit 0 in the workspace. */
  command: z.string().trim().min(1).max(10_000).optional(),
  /** A rubric, by which a model judges the answer. */
  judge: z.string().trim().min(1).max(10_000).optional(),
  max_tokens: z.int().positive().optional(),
  max_messages: z.int().positive().optional(),
  max_seconds: z.number().positive().max(2_000_000).optional(),
});
export type Expectations = z.infer<typeof Expectations>;

export const Check = z.object({
  version: z.literal(CHECK_VERSION),
  name: z.string().trim().min(1).max(200),
  input: z.string().trim().min(1).max(MAX.promptChars),
  /** A CSV, XLSX or JSONL file beside the check. Each row is a case, whose columns fill `{name}`. */
  cases: z.string().trim().min(1).optional(),
  /** A model wrote what it expects. */
  model_labelled: z.boolean().optional(),
  /** By default the lead. */
  to: z.string().optional(),
  /** Values for the team's inputs. */
  inputs: z.record(z.string(), z.string()).optional(),
  /** The chat's folder in place of the team's workspace, relative to the team's file. */
  workspace: z.string().min(1).optional(),
  mode: Mode.optional(),
  /** What to reply to the agents' questions, in order. */
  answers: z.array(z.string().trim().min(1)).max(200).optional(),
  expect: Expectations.default({}),
});
export type Check = z.infer<typeof Check>;

/** One check file. `id` is its name without the ending. It has either its `check` or a `problem`. */
export interface CheckEntry {
  id: string;
  path: string;
  recorded: boolean;
  check?: Check;
  /** How many rows its table of cases has. */
  rows?: number;
  problem?: Problem;
}

/** How an offline run left its recording. */
export interface Drift {
  message: string;
  /** Lines that begin with `-` are the recording's, and those with `+` are today's. */
  diff?: string;
}

/** One request of a check: a row of its table, or the check itself. */
export interface CaseName {
  /** Follows from the check's id and the request, so that it outlasts a change to other rows. */
  key: string;
  check_id: string;
  /** The request's start. */
  title: string;
  /** Among the table's rows of data, from 1. */
  row?: number;
  model_labelled?: boolean;
}

/** One run of one case. It is `changed` if it met its expectations, but with replies to other prompts. */
export interface Trial {
  verdict: 'passed' | 'failed' | 'changed';
  case: CaseName;
  run_id: string;
  /** Its run has been deleted, and with it all that the trial quoted. */
  is_deleted?: boolean;
  /** The models that answered. */
  models: string[];
  failures: string[];
  /** Set where the verdict is a model's. */
  judged?: { model: string; reason: string };
  drifts: Drift[];
  tokens: number;
  milliseconds: number;
  /** In dollars, where the models have a price. */
  cost?: number;
}

/** What a check is played on: its recording, a model by name, or the team's own models. */
export const CheckColumn = z.object({ offline: z.boolean().optional(), model: z.string().min(1).optional() });
export type CheckColumn = z.infer<typeof CheckColumn>;

export interface CheckResult extends CheckColumn {
  id: string;
  /** How many trials there were to be. */
  planned: number;
  trials: Trial[];
  problem?: Problem;
  /** Nothing that could change a run has changed in the team since. */
  is_current: boolean;
}
