// Results as Markdown tables.
import { intervalOf } from '../src-main/domain/scores/statistics';
import { percent } from '../src-main/domain/scores/words';
import type { Result } from './results';

const HEADS = [
  'As',
  'Solved',
  'Wrong claims',
  'Silent failures',
  'Timed out',
  'Tokens in',
  'Tokens out',
  'Seconds',
  'Median seconds',
];

function shareSolved(solved: number, count: number): string {
  return `${solved} of ${count}, ${percent(solved / count)} (${intervalOf(solved, count).map(percent).join('–')})`;
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
}

function groupBy(results: Result[], keyOf: (result: Result) => string): [string, Result[]][] {
  return [...new Set(results.map(keyOf))]
    .sort()
    .map((key) => [key, results.filter((one) => keyOf(one) === key)]);
}

function rowOf([as, results]: [string, Result[]]): string[] {
  const count = (holds: (result: Result) => boolean): number => results.filter(holds).length;
  const mean = (key: 'input_tokens' | 'output_tokens' | 'seconds'): string =>
    Math.round(results.reduce((sum, result) => sum + result[key], 0) / results.length).toLocaleString('en');
  return [
    as,
    shareSolved(
      count(({ solved }) => solved),
      results.length,
    ),
    String(count(({ wrong_claims }) => wrong_claims > 0)),
    String(
      count(({ solved, status, warnings }) => !solved && status === 'completed' && warnings.length === 0),
    ),
    String(count(({ status }) => status === 'timed_out')),
    mean('input_tokens'),
    mean('output_tokens'),
    mean('seconds'),
    median(results.map(({ seconds }) => seconds)).toFixed(0),
  ];
}

export const isLookup = ({ id }: { id: string }): boolean => id.startsWith('lookup-');
export const isPeer = (as: string): boolean => /^(autogen|crewai)/.test(as);

/** Other frameworks run only the lookup jobs, so those have a table of their own. */
export function report(results: Result[]): string {
  const lookups = results.some(({ as }) => isPeer(as)) ? results.filter(isLookup) : [];
  return [
    ...groupBy(
      results.filter(({ as }) => !isPeer(as)),
      ({ set, half }) => `${set}, ${half}`,
    ),
    ...groupBy(lookups, ({ half }) => `lookup jobs, ${half}`),
  ]
    .map(([title, group]) => {
      const rows = [HEADS, HEADS.map(() => '---'), ...groupBy(group, ({ as }) => as).map(rowOf)];
      return `### ${title}\n\n${rows.map((row) => `| ${row.join(' | ')} |`).join('\n')}\n`;
    })
    .join('\n');
}
