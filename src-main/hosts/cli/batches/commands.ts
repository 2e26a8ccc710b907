import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { describeProgress, isUnderWay } from '../../../domain/features/batch-results';
import { describeProblem } from '../../../domain/problem';
import { readRun } from '../../../domain/run-feed';
import { counted } from '../../../domain/words/figures';
import type { Api, Input } from '../../../protocol/api';
import type { Batch } from '../../../protocol/views/batch';
import { type WithEngine, withApi } from '../host';
import { signIn, signInOption } from '../hosting/sign-in';
import { allowOption, commandOnTeam, oneOf, wholeNumber } from '../options';
import { EXIT, oneLine, printJson, tell } from '../output';
import { askForInputs, inputOption } from '../runs/inputs';
import { modeOption } from '../runs/mode';
import { openToRun, tellOfHostedModels } from '../runs/open';
import type { RunOptions } from '../runs/run';
import { approveCommand, describeWait, waitsOf } from '../runs/waits';
import { followBatch, rowsThatAsk } from './follow';

const FAILURES_SHOWN = 5;

/** Most options are the engine's own, under the same names. */
type BatchOptions = Pick<
  Input<'batch.open'>,
  'prompt' | 'out' | 'sheet' | 'overwrite' | 'workspace' | 'mode'
> &
  Pick<Input<'batch.run'>, 'first' | 'parallel' | 'again' | 'allow'> &
  Pick<RunOptions, 'input' | 'signIn' | 'json'>;

/** Says whether any row waits for a person. */
async function explainWaits(api: Api, { batch_id }: Batch): Promise<boolean> {
  const [first, ...others] = await rowsThatAsk(api, batch_id);
  const state = first && (await readRun(api, first.run_id));
  const [wait] = state ? waitsOf(state) : [];
  if (!first || !state || !wait) return false;
  tell(
    `\nRow ${first.row} waits for you${others.length > 0 ? `, and ${others.length} more do` : ''}. ${describeWait(wait, state)}`,
  );
  if ('approval' in wait)
    tell(
      `To allow it in every row, add: --allow ${wait.approval.skill}\nFor this row alone: ${approveCommand(wait.approval)}`,
    );
  else tell(`To answer: muster answer ${first.run_id} "TEXT"`);
  tell('Then run the same command again.');
  return true;
}

async function report(api: Api, batch: Batch, { first = Infinity, json }: BatchOptions): Promise<number> {
  const { batch_id, out, counts, cost, problem } = batch;
  for (const { row, result } of await api.call('batch.rows', {
    batch_id,
    only: 'failed',
    limit: FAILURES_SHOWN,
  }))
    tell(`Row ${row} failed. ${oneLine(result?.error?.message ?? '', 300)}`);
  tell(`${describeProgress(batch)}.${problem?.code === 'save_failed' ? '' : ` The results are in ${out}`}`);
  if (problem) tell(describeProblem(problem));
  if (json) printJson({ batch_id, out, rows: counts, cost, error: problem ?? null });
  if (await explainWaits(api, batch)) return EXIT.paused;
  const isCutOff = counts.completed + counts.failed < Math.min(first, counts.all);
  if (counts.waiting + counts.started > 0)
    tell(`To go on, run the same command again${isCutOff ? '' : ' without --first'}.`);
  else if (counts.failed > 0)
    tell(
      'The same command tries the failed rows again that changed nothing, and with --again failed all of them.',
    );
  return isCutOff || problem || counts.failed > 0 ? EXIT.failed : EXIT.done;
}

async function runBatch(api: Api, file: string, source: string, options: BatchOptions): Promise<number> {
  const { prompt, sheet, mode, overwrite, first, parallel, allow, again = 'harmless' } = options;
  const document = await openToRun(api, file);
  const { path: team_path, team } = document;
  await signIn(api, [document], options.signIn);
  const workspace =
    options.workspace &&
    (await api.call('chat.check_folder', { team_path, path: resolve(options.workspace) }));
  const inputs = await askForInputs(api, team, options.input);
  const files = { source: resolve(source), out: resolve(options.out) };
  const plan = { team_path, ...files, prompt, sheet, inputs, workspace, mode, overwrite };
  const { batch, dropped, outdated } = await api.call('batch.open', plan);
  await tellOfHostedModels(api, team_path, workspace);
  if (dropped > 0)
    tell(`The prompt or the rows have changed, so ${counted(dropped, 'earlier result')} will not be used.`);
  if (outdated > 0 && again !== 'all')
    tell(
      `The team has changed since ${counted(outdated, 'row')} ran. To run every row anew, add: --again all`,
    );
  if (isUnderWay(batch)) tell('The batch is going on in another window or command. Following it.');
  const order = { batch_id: batch.batch_id, first, parallel, allow, again } as const;
  return report(api, await followBatch(api, batch, order), options);
}

export function addBatchCommand(program: Command, withEngine: WithEngine): void {
  commandOnTeam(
    program,
    'batch',
    'run a team once for each row of a file; the same command goes on where it stopped',
  )
    .argument('<file>', 'a CSV, XLSX or JSONL file, or a folder')
    .requiredOption(
      '--prompt <text>',
      'the task, with {name} for a column; a folder has {path}, {name} and {text}',
    )
    .requiredOption('--out <file>', 'the .csv, .xlsx or .jsonl file for the results')
    .option('--sheet <name>', 'the sheet of a workbook (default: the first)')
    .option('--first <count>', 'run only the first rows, as a trial', wholeNumber(1))
    .addOption(
      new Option('--again <rows>', 'run the "failed" rows again, or "all"').argParser(
        oneOf(['failed', 'all']),
      ),
    )
    .option(
      '--parallel <count>',
      'rows under way at once (default: by the model’s servers)',
      wholeNumber(1, 256),
    )
    .option('--overwrite', 'write over a file that is not this batch’s')
    .option('--workspace <dir>', 'work in this folder in place of the team’s')
    .addOption(modeOption())
    .addOption(inputOption())
    .addOption(allowOption())
    .addOption(signInOption())
    .option('--json', 'print the totals as one JSON object')
    .action(withApi(withEngine, runBatch));
}
