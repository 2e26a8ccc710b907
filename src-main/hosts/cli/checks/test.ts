import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import { placeWhole } from '../../../disk/write-whole';
import { passRateOf, passesIn } from '../../../domain/checks';
import { nameKey } from '../../../domain/names';
import { describeProblem, fail, problem as problemOf } from '../../../domain/problem';
import { caseInWords } from '../../../domain/scores/words';
import type { Api } from '../../../protocol/api';
import { type CheckEntry, MAX_TIMES, type Trial } from '../../../protocol/team/checks';
import type { Score } from '../../../protocol/views/scores';
import { checksFolder, saving } from '../../../team-files/checks';
import { type WithEngine, onceSignalled, withApi } from '../host';
import { allowOption, collect, commandOnRun, commandOnTeam, wholeNumber } from '../options';
import { EXIT, exitCodeOf, indent, oneLine, print, printJson, printTable, tell } from '../output';
import { findRun } from '../runs/lookup';
import { openToRun, tellOfHostedModels } from '../runs/open';
import { type Outcome, faultsOf, junitOf } from './junit';

const FOLLOW_MS = 100;

interface TestOptions {
  offline?: boolean;
  times?: number;
  model?: string[];
  passRate?: number;
  only?: string[];
  allow?: string[];
  record?: boolean;
  junit?: string;
  json?: boolean;
}

function chosen(entries: CheckEntry[], only: string[] | undefined): CheckEntry[] {
  const named = only?.map(
    (wanted) =>
      entries.find(({ id }) => id === wanted) ??
      entries.find(({ id, check }) =>
        [id, check?.name ?? id].some((name) => nameKey(name) === nameKey(wanted)),
      ) ??
      fail(
        'not_found',
        `There is no check "${wanted}". Choose from: ${entries.map(({ id }) => id).join(', ')}.`,
      ),
  );
  return [...new Set(named ?? entries)];
}

function printResults(outcomes: Outcome[]): void {
  const models = [...new Set(outcomes.map(({ model }) => model))];
  const checks = new Map(outcomes.map(({ id, name }) => [id, name]));
  const cell = (own: Outcome[]): string => {
    const trials = own.flatMap((outcome) => outcome.trials);
    if (trials.length === 0) return 'error';
    const changed = trials.some(({ verdict }) => verdict === 'changed') ? ', changed' : '';
    const { count, percent } = passRateOf(trials);
    return `${count} (${percent}${changed})`;
  };
  const row = (label: string, own: Outcome[]): string[] => [
    oneLine(label, 60),
    ...models.map((name) => cell(own.filter(({ model }) => model === name))),
  ];
  const rows = [...checks].map(([id, name]) =>
    row(
      name,
      outcomes.filter((outcome) => outcome.id === id),
    ),
  );
  printTable([['Check', ...models], ...rows, ...(checks.size > 1 ? [row('All', outcomes)] : [])]);
}

/** Tells each trial as it ends. */
async function follow(api: Api, score_id: number): Promise<Score & { trials: Trial[] }> {
  const all: Trial[] = [];
  for (;;) {
    const { trials, ...score } = await api.call('check.score', { score_id, after: all.length });
    for (const trial of trials) {
      const { verdict, judged, models, run_id } = trial;
      const ran = `${models.join(', ') || 'no model'}, run ${run_id}`;
      tell(`${verdict}${judged ? ', model-judged' : ''}: ${oneLine(caseInWords(trial.case))} (${ran})`);
      for (const fault of judged ? [judged.reason] : faultsOf(trial)) tell(indent(fault));
      all.push(trial);
    }
    if (score.state === 'interrupted')
      fail('session_lost', 'The Muster process that was running the checks has ended.', {
        hint: 'Give the same command again, and they go on.',
      });
    if (score.state !== 'running') return { ...score, trials: all };
    await sleep(FOLLOW_MS);
  }
}

async function test(api: Api, file: string, options: TestOptions): Promise<number> {
  const { offline, times = 1, passRate = 100, allow, junit } = options;
  const { path: team_path, team } = await openToRun(api, file);
  const all = await api.call('check.list', { team_path });
  if (all.length === 0)
    fail('not_found', `There are no checks in ${checksFolder(team_path)}.`, {
      command: 'muster save-check RUN',
    });
  const entries = chosen(all, options.only);
  if (!offline) await tellOfHostedModels(api, team_path);

  const outcomes: Outcome[] = [];
  let code: number = EXIT.done;
  const columns = [...new Set(options.model ?? [undefined])].map((model) => ({ offline, model }));
  const ids = entries.map(({ id }) => id);
  const { score_ids, began } = await api.call('check.start', { team_path, ids, columns, times, allow });
  if (!began) tell('These checks are running in another Muster. Following them.');
  // Any other end leaves the scores open, for the same command to go on with.
  const dispose = onceSignalled(began ? ['SIGINT'] : [], () => void api.call('check.stop', { team_path }));
  for (const scoreId of score_ids) {
    const score = await follow(api, scoreId);
    const model = offline ? 'recorded' : (score.model ?? team.model?.name ?? 'default model');
    for (const { id, name, planned, problem: own } of score.checks) {
      const trials = score.trials.filter((trial) => trial.case.check_id === id);
      const problem =
        own ?? (trials.length < planned ? problemOf('cancelled', 'The check was stopped.') : undefined);
      const passed = !problem && 100 * passesIn(trials) >= passRate * planned;
      const error = problem && describeProblem(problem);
      outcomes.push({ id, name, model, passed, trials, error });
      if (!passed) code = Math.max(code, problem ? exitCodeOf(problem) : EXIT.failed);
      if (error) tell(`error: ${oneLine(name)}\n${indent(error)}`);
      const good =
        options.record && trials.findLast((trial) => trial.verdict === 'passed' && !trial.case.row);
      if (good) await api.call('check.record', { team_path, id, run_id: good.run_id });
    }
  }
  dispose();

  if (options.json) printJson({ passed: code === EXIT.done, checks: outcomes });
  else printResults(outcomes);
  if (junit !== undefined) await saving(junit, () => placeWhole(junit, junitOf(team.name, outcomes)));
  return code;
}

interface SaveOptions {
  name?: string;
  contains?: string[];
  lacks?: string[];
  should?: string;
}

async function save(api: Api, wanted: string, { name, should, ...phrases }: SaveOptions): Promise<void> {
  const { run_id, team_path } = await findRun(api, wanted);
  const draft = await api.call('check.draft', { run_id, wrong: should !== undefined });
  const check = {
    ...draft,
    name: name ?? draft.name,
    expect: { ...phrases, ...draft.expect, judge: should },
  };
  if (should !== undefined) return print((await api.call('check.add', { team_path, check, run_id })).path);
  const { path, unmet } = await api.call('check.create', { run_id, check });
  for (const failure of unmet) tell(`warning: This run fails the check. ${failure}`);
  print(path);
}

export function addCheckCommands(program: Command, withEngine: WithEngine): void {
  commandOnRun(program, 'save-check', 'turn a run into a check of its team, and print the file’s path')
    .option('--name <name>', 'what to call it (default: its request)')
    .option('--contains <text>', 'the answer must contain this; may be repeated', collect)
    .option('--lacks <text>', 'the answer must not contain this; may be repeated', collect)
    .option('--should <text>', 'for a run that went wrong: what should have happened, for a model to judge')
    .action(withApi(withEngine, save));

  commandOnTeam(program, 'test', 'run a team’s checks')
    .addOption(
      new Option('--offline', 'play the recorded replies, with no model').conflicts([
        'model',
        'times',
        'record',
      ]),
    )
    .option('--times <count>', 'run each check this often', wholeNumber(1, MAX_TIMES))
    .option('--model <name>', 'put every agent on this model; may be repeated', collect)
    .option(
      '--pass-rate <percent>',
      'the share of a check’s runs that must pass (default: 100)',
      wholeNumber(1, 100),
    )
    .option('--only <check>', 'run this check; may be repeated', collect)
    .addOption(allowOption())
    .option('--record', 'keep a passing run as each check’s recording')
    .option('--junit <path>', 'write a JUnit report')
    .option('--json', 'print one JSON object')
    .action(withApi(withEngine, test));
}
