import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import { describeProblem, fail } from '../../../domain/problem';
import { linesOfChange } from '../../../domain/scores/agent-changes';
import { spentInWords, tallyInWords } from '../../../domain/scores/words';
import { counted } from '../../../domain/words/figures';
import type { Api } from '../../../protocol/api';
import { ProviderName } from '../../../protocol/team/model';
import {
  GOALS,
  type ImprovePlan,
  type ImproveResult,
  type Improvement,
  LEAST_CASES,
} from '../../../protocol/views/improvement';
import { type WithEngine, onceSignalled, withApi } from '../host';
import { allowOption, collect, numberThat, commandOnTeam, oneOf, wholeNumber } from '../options';
import { EXIT, exitCodeOf, print, printJson, tell } from '../output';
import { openToRun, tellOfHostedModels } from '../runs/open';
import { requireFree, writeImproved } from './improved-file';
import { printComparison } from './scores';

const FOLLOW_MS = 250;

interface Options {
  out?: string;
  goal?: ImprovePlan['goal'];
  teacher?: string;
  teacherProvider?: ProviderName;
  model?: string[];
  maxCalls?: number;
  maxMinutes?: number;
  maxCost?: number;
  allow?: string[];
  draft?: true | number;
  json?: boolean;
}

const amount = numberThat((value) => value > 0 && Number.isFinite(value), 'Give a number above 0.');

async function follow(api: Api, team_path: string): Promise<Improvement> {
  let [told, stage]: [number, string | undefined] = [0, undefined];
  for (;;) {
    const search =
      (await api.call('improve.get', { team_path })).search ?? fail('cancelled', 'The search was discarded.');
    for (const line of search.log.slice(told)) tell(line);
    told = Math.max(told, search.log.length);
    if (search.state !== 'running') return search;
    const { progress } = search;
    const now =
      progress && `${progress.text}${progress.of > 1 ? `: ${progress.done + 1} of ${progress.of}` : ''}`;
    if (now && now !== stage) tell(`  ${now}`);
    stage = now;
    await sleep(FOLLOW_MS);
  }
}

function printResult({ summary, changes, unseen }: ImproveResult): void {
  print(summary);
  for (const change of changes)
    print([`\n${change.agent_name}: ${change.field}`, ...linesOfChange(change)].join('\n'));
  if (!unseen) return;
  const marks = [
    unseen.model_judged && 'model-judged',
    unseen.model_labelled > 0 && `${unseen.model_labelled} model-labelled`,
  ];
  const marked = marks.flatMap((mark) => (mark ? `, ${mark}` : [])).join('');
  print(
    `\nUnseen cases${marked}: ${tallyInWords(unseen.before)} before, ${tallyInWords(unseen.after)} after.`,
  );
  printComparison(unseen.comparison);
}

async function draft(
  api: Api,
  team_path: string,
  wanted: true | number,
  teacher: ImprovePlan['teacher'],
): Promise<void> {
  const { cases } = await api.call('improve.get', { team_path });
  const count = wanted === true ? Math.max(1, LEAST_CASES - cases) : wanted;
  const { check, rows, model } = await api.call('improve.draft', { team_path, count, teacher });
  const lines = rows.map((row) => `${JSON.stringify(row)}\n`).join('');
  const file = { file_name: 'model-labelled.jsonl', base64: Buffer.from(lines).toString('base64') };
  const { path } = await api.call('check.add', { team_path, check, cases: file });
  print(lines.trimEnd());
  tell(
    `${model} wrote ${counted(rows.length, 'case')}, marked as model-labelled. Read and correct them beside ${path}.`,
  );
}

async function improve(api: Api, file: string, options: Options): Promise<number> {
  const { goal, model: models, allow, maxMinutes, teacherProvider: provider } = options;
  const original = await openToRun(api, file);
  const team_path = original.path;
  const teacher = (options.teacher ?? provider) ? { name: options.teacher, provider } : undefined;
  await tellOfHostedModels(api, team_path);
  if (options.draft) return draft(api, team_path, options.draft, teacher).then(() => EXIT.done);
  const out = resolve(options.out ?? fail('bad_input', 'Name the file for the better team with --out.'));
  const isInPlace = existsSync(out) && realpathSync.native(out) === team_path;
  if (!isInPlace) requireFree(out);

  const budget = { calls: options.maxCalls, cost: options.maxCost, seconds: maxMinutes && maxMinutes * 60 };
  await api.call('improve.start', { team_path, goal, teacher, models, allow, budget });
  const dispose = onceSignalled(
    ['SIGINT', 'SIGTERM', 'SIGHUP'],
    () => void api.call('improve.stop', { team_path }),
  );
  const search = await follow(api, team_path).finally(dispose);
  const { result, problem } = search;
  const changes = result?.changes ?? [];
  if (changes.length > 0)
    await (isInPlace ? api.call('improve.accept', { team_path }) : writeImproved(original, changes, out));

  if (result) await api.call('improve.discard', { team_path });

  if (options.json) printJson({ ...search, out: changes.length > 0 ? out : null });
  else if (result) printResult(result);
  tell(problem ? describeProblem(problem) : `It took ${spentInWords(search)}.`);
  if (changes.length > 0) tell(`Wrote ${out}.`);
  if (result) return changes.length > 0 ? EXIT.done : EXIT.failed;
  tell('The same command goes on from here.');
  return problem && problem.code !== 'limit_reached' ? exitCodeOf(problem) : EXIT.paused;
}

export function addImproveCommand(program: Command, withEngine: WithEngine): void {
  commandOnTeam(program, 'improve', 'search for a team that passes more of its checks')
    .option('--out <file>', 'where to write the better team')
    .option('--goal <goal>', 'score, or cheapest: the cheapest models that keep the score', oneOf(GOALS))
    .option('--teacher <name>', 'the model that reads the failures (default: the team’s)')
    .option(
      '--teacher-provider <provider>',
      'its provider, if that is not the team’s',
      oneOf(ProviderName.options),
    )
    .option('--model <name>', 'for cheapest: a model to try, cheapest first; may be repeated', collect)
    .option(
      '--max-calls <count>',
      'a budget of model calls (default: 1000, if there is no other)',
      wholeNumber(1),
    )
    .option('--max-minutes <count>', 'a budget of time', amount)
    .option('--max-cost <dollars>', 'a budget of money', amount)
    .addOption(allowOption())
    .addOption(
      new Option('--draft [count]', 'only have a model write more cases, for you to review')
        .argParser(wholeNumber(1, 50))
        .conflicts('out'),
    )
    .option('--json', 'print one JSON object')
    .action(withApi(withEngine, improve));
}
