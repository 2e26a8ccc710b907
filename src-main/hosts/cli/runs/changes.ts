import { createInterface } from 'node:readline';
import { type Command, Option } from 'commander';
import {
  RESTORE_WORDS,
  describeNotKept,
  describeUnmerged,
  describeRestoration,
  describeUnsure,
  verbsFor,
} from '../../../domain/files/versions';
import { counted } from '../../../domain/words/figures';
import type { Api, Input } from '../../../protocol/api';
import type { ChangedFile, FileChange, Restoration, RestoreAction } from '../../../protocol/views/changes';
import { type WithEngine, withApi } from '../host';
import { collect, commandOnRun, wholeNumber } from '../options';
import { EXIT, oneLine, print, printJson, printTable, tell } from '../output';
import { findRun } from './lookup';

interface ListOptions {
  diff?: boolean;
  steps?: boolean;
  json?: boolean;
}

interface RestoreOptions {
  path?: string[];
  step?: number;
  dryRun?: boolean;
  yes?: boolean;
  json?: boolean;
}

export const plainChange = ({ path, change }: FileChange): Pick<FileChange, 'path' | 'change'> => ({
  path,
  change,
});

/** A name may hold a line break, which must not pass for another file. */
export const shownName = (path: string): string => (/[\n\t]/.test(path) ? JSON.stringify(path) : path);

export async function printDiffs(api: Api, files: FileChange[]): Promise<void> {
  for (const { path, before, after } of files) {
    const { text, note } = await api.call('changes.diff', { path, before, after });
    if (note) print(`${shownName(path)}: ${note}`);
    if (text) print(text.replace(/\r?\n$/, ''));
  }
}

function printFiles(files: ChangedFile[], inset = ''): void {
  printTable(
    files.map(({ change, path, undone, obstacle }) => [
      inset + change,
      shownName(path),
      undone ? 'undone' : (obstacle ?? ''),
    ]),
  );
}

async function listChanges(
  api: Api,
  wanted: string,
  { diff, steps: bySteps, json }: ListOptions,
): Promise<void> {
  const { run_id } = await findRun(api, wanted);
  const { files, steps, not_kept, copy, unmerged, note } = await api.call('changes.list', { run_id });
  const plain = (file: ChangedFile): object => ({
    ...plainChange(file),
    ...(file.undone && { undone: true }),
  });
  if (json)
    printJson(bySteps ? steps.map((step) => ({ ...step, files: step.files.map(plain) })) : files.map(plain));
  else if (bySteps) {
    for (const step of steps) {
      print(`Step ${step.step}, ${step.agent_id}: ${oneLine(step.title)}`);
      if (diff) await printDiffs(api, step.files);
      else printFiles(step.files, '  ');
    }
  } else if (diff) await printDiffs(api, files);
  else printFiles(files);
  if (note) tell(note);
  else if (!json && (bySteps ? steps : files).length === 0) tell('The run changed no file.');
  if (not_kept.length > 0) tell(describeNotKept(not_kept));
  if (unmerged?.can_apply)
    tell(`${describeUnmerged(unmerged.paths)} To bring that in: muster apply ${run_id}`);
  if (copy && !json) tell(`The run worked in ${copy.folder}, a copy of ${copy.of}.`);
  if (copy?.can_apply && !json) tell(`To bring its changes there: muster apply ${run_id}`);
}

function printRestoration(
  action: RestoreAction,
  { done, left, unsure }: Restoration,
  tense: 'will' | 'did',
): void {
  for (const file of done) print(`${verbsFor(action, file)[tense]} ${shownName(file.path)}`);
  for (const { path, reason } of left)
    print(`${tense === 'will' ? 'Leave' : 'Left'} ${shownName(path)}: ${reason}`);
  if (unsure) tell(describeUnsure(unsure));
}

const REVERSALS: Record<RestoreAction, string> = {
  undo: 'undo RUN --redo',
  redo: 'undo RUN',
  apply: 'apply RUN --undo',
  unapply: 'apply RUN',
};

async function confirm(question: string): Promise<boolean> {
  process.stderr.write(question);
  const lines = createInterface({ input: process.stdin });
  const { value = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return /^y(es)?$/i.test(value.trim());
}

/** On a terminal it shows what it would do, and asks. Elsewhere it just does it. */
async function restore(
  api: Api,
  wanted: string,
  action: RestoreAction,
  options: RestoreOptions,
): Promise<number> {
  const { run_id } = await findRun(api, wanted);
  const { path: paths, step, dryRun, yes, json } = options;
  const request: Input<'changes.restore'> = { run_id, action, paths, step };
  const { not_kept, copy, note } = await api.call('changes.list', { run_id });
  if (note && action === 'undo') return (tell(note), EXIT.failed);
  const asks = !dryRun && !yes && !json && process.stdin.isTTY && process.stdout.isTTY;
  const preview = asks ? await api.call('changes.restore', { ...request, dry_run: true }) : undefined;
  if (preview?.done.length) {
    printRestoration(action, preview, 'will');
    const question = `${RESTORE_WORDS[action].label} the changes to ${counted(preview.done.length, 'file')}? [y/N] `;
    if (!(await confirm(question))) return (tell('No file was touched.'), EXIT.failed);
  }
  const outcome = await api.call('changes.restore', { ...request, dry_run: dryRun });
  const { done, left } = outcome;
  if (json)
    printJson({ done: done.map(plainChange), left: left.map(({ path, reason }) => ({ path, reason })) });
  else printRestoration(action, outcome, dryRun ? 'will' : 'did');
  if (!dryRun || done.length + left.length === 0) tell(describeRestoration(action, outcome));
  if (!dryRun && done.length > 0)
    tell(`To take this back: muster ${REVERSALS[action].replace('RUN', run_id)}`);
  if (not_kept.length > 0 && action === 'undo') tell(describeNotKept(not_kept));
  if (copy?.applied && action === 'undo')
    tell(
      `That concerns the run’s copy. To take back what was applied to ${copy.of}: muster apply ${run_id} --undo`,
    );
  return left.length > 0 ? EXIT.failed : EXIT.done;
}

function restoring(program: Command, name: string, description: string): Command {
  return commandOnRun(program, name, description)
    .option('--path <path>', 'only this file or folder; may be given more than once', collect)
    .option('--dry-run', 'only say what would change, and what would be left')
    .option('-y, --yes', 'do not ask first on a terminal')
    .option('--json', 'print one JSON object');
}

export function addChangeCommands(program: Command, withEngine: WithEngine): void {
  const act = withApi(withEngine, restore);

  commandOnRun(program, 'changes', 'list the files that a run changed')
    .addOption(new Option('--diff', 'show how each changed').conflicts('json'))
    .option('--steps', 'group them by the step that changed them')
    .option('--json', 'print one JSON list')
    .action(withApi(withEngine, listChanges));

  restoring(program, 'undo', 'take back a run’s changes to files, apart from files that have changed since')
    .addOption(new Option('--step <number>', 'only this step').argParser(wholeNumber(1)).conflicts('redo'))
    .option('--redo', 'take back the last undo')
    .action((run: string, options: RestoreOptions & { redo?: boolean }) =>
      act(run, options.redo ? 'redo' : 'undo', options),
    );

  restoring(
    program,
    'apply',
    'bring the changes of a fork, a check or an unfinished coder from its copy to the real folder',
  )
    .option('--undo', 'take back what was applied')
    .action((run: string, options: RestoreOptions & { undo?: boolean }) =>
      act(run, options.undo ? 'unapply' : 'apply', options),
    );
}
