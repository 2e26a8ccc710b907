import type { RunSummary } from './events';
import { USER } from './hiacp';
import { type Agent, nameOf } from './team';
import { type Usage, dollars } from './usage';
import { fineDuration } from './wording';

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

/** Who speaks to whom, or who calls what. */
export function headOf({ kind, from, to }: Item, named: (id: string) => string): string {
  return kind === 'skill' ? `${named(from)} calls ${to}` : `${named(from)} → ${named(to)}`;
}

export function namesIn({ agents }: ComparedRun): (id: string) => string {
  return (id) => (id === USER ? 'You' : nameOf(agents.find((agent) => agent.id === id) ?? { id }));
}

const figure = (count: number): string => count.toLocaleString('en');
const withReused = (all: number, reused: number): string =>
  reused > 0 ? `${figure(all)} (${figure(reused)} reused)` : figure(all);
const tokensOf = ({ usage }: ComparedRun): number => usage.input_tokens + usage.output_tokens;

/** The figures that are set side by side. `of` is empty where a run has none. */
export const TOTALS: {
  label: string;
  of: (run: ComparedRun) => string;
  value: (run: ComparedRun) => number;
}[] = [
  { label: 'Working time', of: (run) => fineDuration(run.milliseconds), value: (run) => run.milliseconds },
  {
    label: 'Tokens',
    of: (run) => `${run.usage.estimated ? 'about ' : ''}${withReused(tokensOf(run), run.reused.tokens)}`,
    value: tokensOf,
  },
  {
    label: 'Model calls',
    of: ({ usage, reused }) => withReused(usage.calls, reused.calls),
    value: ({ usage }) => usage.calls,
  },
  { label: 'Messages', of: ({ messages }) => figure(messages), value: ({ messages }) => messages },
  {
    label: 'Cost',
    of: ({ usage: { cost } }) => (cost === undefined ? '' : dollars(cost)),
    value: ({ usage }) => usage.cost ?? 0,
  },
];
