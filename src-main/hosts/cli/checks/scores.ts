import { resolve } from 'node:path';
import type { Command } from 'commander';
import { fail } from '../../../domain/problem';
import { dollars } from '../../../domain/run/usage';
import {
  caseInWords,
  comparisonInWords,
  intervalInWords,
  modelsInWords,
  tallyInWords,
} from '../../../domain/scores/words';
import { duration } from '../../../domain/words/figures';
import type { Api } from '../../../protocol/api';
import type { Comparison, Score } from '../../../protocol/views/scores';
import { type WithEngine, withApi } from '../host';
import { commandOnTeam } from '../options';
import { indent, oneLine, print, printJson, printTable } from '../output';

const CHART_CELLS = 21;

/** From 0% to 100%: the pass rate, in its interval. */
function chartOf({ passed, total, interval: [low, high] }: Score): string {
  const cellOf = (share: number): number => Math.round(share * (CHART_CELLS - 1));
  const mark = (at: number): string =>
    at === cellOf(passed / total) ? '●' : total > 0 && at >= cellOf(low) && at <= cellOf(high) ? '─' : '·';
  return Array.from({ length: CHART_CELLS }, (_, at) => mark(at)).join('');
}

function rowOf(score: Score): string[] {
  const { score_id, at, version, state, model_judged, milliseconds, cost } = score;
  const notes = [state !== 'done' && state, model_judged > 0 && `${model_judged} model-judged`];
  return [
    String(score_id),
    new Date(at).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' }),
    version,
    oneLine(modelsInWords(score), 30),
    tallyInWords(score),
    chartOf(score),
    intervalInWords(score),
    duration(milliseconds),
    cost === null ? '' : dollars(cost),
    notes.filter(Boolean).join(', '),
  ];
}

export function printComparison(comparison: Comparison): void {
  print(comparisonInWords(comparison));
  for (const change of comparison.fixed) print(`fixed: ${oneLine(caseInWords(change.case))}`);
  for (const change of comparison.broke) {
    print(`broken: ${oneLine(caseInWords(change.case))}`);
    for (const failure of change.after.failures) print(indent(failure));
  }
}

interface Options {
  compare?: true | string[];
  json?: boolean;
}

async function scores(api: Api, file: string, { compare, json }: Options): Promise<void> {
  const { path: team_path } = await api.call('team.open', { path: resolve(file) });
  const all = await api.call('check.scores', { team_path });
  const heads = [
    'Id',
    'When',
    'Version',
    'Model',
    'Passed',
    '0%'.padEnd(CHART_CELLS - 4) + '100%',
    '95% interval',
    'Time',
    'Cost',
    '',
  ];
  if (!compare) {
    if (json) return printJson(all);
    return all.length > 0
      ? printTable([heads, ...all.map(rowOf)])
      : print('No scores yet. Run: muster test TEAM');
  }
  const latest = all
    .filter(({ offline, total }) => !offline && total > 0)
    .slice(0, 2)
    .toReversed();
  const pair =
    compare === true
      ? latest
      : compare.map(
          (id) =>
            all.find(({ score_id }) => String(score_id) === id) ??
            fail('not_found', `The team has no score ${id}.`),
        );
  const [before, after] = pair;
  if (!before || !after || pair.length > 2) fail('bad_input', 'It takes two scores to compare.');
  const comparison = await api.call('check.compare', {
    team_path,
    before: before.score_id,
    after: after.score_id,
  });
  if (json) return printJson({ before, after, ...comparison });
  printTable([heads, ...pair.map(rowOf)]);
  printComparison(comparison);
}

export function addScoresCommand(program: Command, withEngine: WithEngine): void {
  commandOnTeam(program, 'scores', 'list the past results of a team’s checks, newest first')
    .option('--compare [ids...]', 'say which cases were fixed or broken between two (default: the last two)')
    .option('--json', 'print JSON')
    .action(withApi(withEngine, scores));
}
