import { USER } from '../../protocol/hiacp';
import type { ComparedRun, Item } from '../../protocol/views/comparison';
import { dollars } from '../run/usage';
import { nameOf } from '../team/agents';
import { figure, fineDuration } from './figures';

/** Who speaks to whom, or who calls what. */
export function headOf({ kind, from, to }: Item, named: (id: string) => string): string {
  return kind === 'skill' ? `${named(from)} calls ${to}` : `${named(from)} → ${named(to)}`;
}

export function namesIn({ agents }: ComparedRun): (id: string) => string {
  return (id) => (id === USER ? 'You' : nameOf(agents.find((agent) => agent.id === id) ?? { id }));
}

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
