import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { type Command, Option } from 'commander';
import { writeWhole } from '../../../disk/write-whole';
import { passesIn } from '../../../domain/checks';
import { fold } from '../../../domain/names';
import { describeProblem, fail, toProblem } from '../../../domain/problem';
import type { Api } from '../../../protocol/api';
import { type CheckEntry, MAX_TIMES } from '../../../protocol/team/checks';
import { checksFolder, saving } from '../../../team-files/checks';
import { type WithEngine, onceSignalled, withApi } from '../host';
import { RUN, TEAM, allowOption, collect, wholeNumber } from '../options';
import { EXIT, exitCodeOf, indent, oneLine, print, printJson, printTable, tell } from '../output';
import { findRun } from '../runs/lookup';
import { openToRun, tellOfHostedModels } from '../runs/open';
import { type Outcome, faultsOf, junitOf } from './junit';

const TICKET = 'test';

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
      entries.find(({ id, check }) => [id, check?.name ?? id].some((name) => fold(name) === fold(wanted))) ??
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
    return `${passesIn(trials)}/${trials.length} (${Math.floor((100 * passesIn(trials)) / trials.length)}%${changed})`;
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
  let [code, stopped]: [number, boolean] = [EXIT.done, false];
  const dispose = onceSignalled(['SIGINT', 'SIGTERM', 'SIGHUP'], () => {
    stopped = true;
    void api.call('cancel', { ticket: TICKET });
  });
  // One model at a time, so that its server loads each only once.
  for (const model of new Set(options.model ?? [undefined])) {
    for (const { id, check } of entries) {
      const label = offline ? 'recorded' : (model ?? team.model?.name ?? 'default model');
      const outcome: Outcome = { id, name: check?.name ?? id, model: label, passed: false, trials: [] };
      const { trials, name } = outcome;
      outcomes.push(outcome);
      try {
        while (trials.length < times) {
          if (stopped) fail('cancelled', 'The check was stopped.');
          const trial = await api.call('check.run', { team_path, id, offline, model, allow, ticket: TICKET });
          trials.push(trial);
          tell(
            `${trial.verdict}: ${oneLine(name)} (${trial.models.join(', ') || 'no model'}, run ${trial.run_id})`,
          );
          for (const fault of faultsOf(trial)) tell(indent(fault));
        }
        outcome.passed = 100 * passesIn(trials) >= passRate * times;
        const good = options.record && trials.findLast(({ verdict }) => verdict === 'passed');
        if (good) await api.call('check.record', { team_path, id, run_id: good.run_id });
        if (!outcome.passed) code = Math.max(code, EXIT.failed);
      } catch (error) {
        Object.assign(outcome, { passed: false, error: describeProblem(toProblem(error)) });
        code = Math.max(code, exitCodeOf(toProblem(error)));
        tell(`error: ${oneLine(name)}\n${indent(outcome.error ?? '')}`);
      }
    }
  }
  dispose();

  if (options.json) printJson({ passed: code === EXIT.done, checks: outcomes });
  else printResults(outcomes);
  if (junit !== undefined) {
    await saving(junit, async () => {
      await mkdir(dirname(junit), { recursive: true });
      await writeWhole(junit, junitOf(team.name, outcomes));
    });
  }
  return code;
}

interface SaveOptions {
  name?: string;
  contains?: string[];
  lacks?: string[];
}

async function save(api: Api, wanted: string, { name, ...phrases }: SaveOptions): Promise<void> {
  const { run_id } = await findRun(api, wanted);
  const draft = await api.call('check.draft', { run_id });
  const check = { ...draft, name: name ?? draft.name, expect: { ...phrases, ...draft.expect } };
  const { path, unmet } = await api.call('check.create', { run_id, check });
  for (const failure of unmet) tell(`warning: This run fails the check. ${failure}`);
  print(path);
}

export function addCheckCommands(program: Command, withEngine: WithEngine): void {
  program
    .command('save-check')
    .description('turn a completed run into a check of its team, and print the file’s path')
    .argument('<run>', RUN)
    .option('--name <name>', 'what to call it (default: its request)')
    .option('--contains <text>', 'the answer must contain this; may be repeated', collect)
    .option('--lacks <text>', 'the answer must not contain this; may be repeated', collect)
    .action(withApi(withEngine, save));

  program
    .command('test')
    .description('run a team’s checks')
    .argument('<team>', TEAM)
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
