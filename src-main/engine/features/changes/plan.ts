// Which version each action wants at which path, before any look at the files.
import { isAbsolute, posix, sep } from 'node:path';
import { isListed, isSameVersion } from '../../../domain/files/versions';
import { fail } from '../../../domain/problem';
import { counted } from '../../../domain/words/figures';
import type { JournalReader } from '../../../journal/reader';
import type { ParsedInput } from '../../../protocol/api';
import type { FileVersion } from '../../../protocol/views/changes';
import { shownPath } from '../../../workspace/paths';
import { type ChangeRow, changesOf, stepsIn } from '../../../workspace/versions/steps';
import type { VersionStore } from '../../../workspace/versions/store';
import { type NetChange, amountsToNothing, netChanges, obstacleTo, whyNotRestorable } from './net';
import { foldersOf, ownChanges, requireStart, standing, startOf, stepsWithChanges } from './record';

export interface Planned {
  folder: string;
  path: string;
  /** The file is replaced only if it is one of these. */
  expected: (FileVersion | null)[];
  wanted: FileVersion | null;
  obstacle?: string;
  /** The changes that this takes back. */
  reverts: ChangeRow[];
}

type Request = ParsedInput<'changes.restore'>;
type Located = Pick<Planned, 'folder' | 'path'>;

/** A path as a person types it: with `./`, a closing slash or backslashes, or from the root. */
function typedIn(folder: string, typed: string): string {
  const path = isAbsolute(typed) ? shownPath(typed, folder) : typed.split(sep).join('/');
  return posix.normalize(path).replace(/\/$/, '').normalize();
}

const isNamed = ({ folder, path }: Located, typed: string): boolean =>
  typedIn(folder, typed) === path.normalize();

function isNamedBy(file: Located, typed: string): boolean {
  const chosen = typedIn(file.folder, typed);
  return chosen === '.' || `${file.path.normalize()}/`.startsWith(`${chosen}/`);
}

function requireKnown(files: Located[], paths: string[] = [], runId: string): void {
  const unknown = paths.find((typed) => !files.some((file) => isNamedBy(file, typed)));
  if (unknown !== undefined)
    fail('not_found', `The run did not change "${unknown}".`, { command: `muster changes ${runId}` });
}

/** A folder that was made or deleted with a chosen file goes or comes with it. */
function chosenOf(planned: Planned[], paths: string[] | undefined): Planned[] {
  if (!paths) return planned;
  const chosen = planned.filter((one) => paths.some((typed) => isNamedBy(one, typed)));
  const isHolder = ({ folder, path, expected: [found], wanted }: Planned): boolean =>
    (found ? found.kind === 'folder' && !wanted : wanted?.kind === 'folder') &&
    chosen.some((one) => one.folder === folder && one.path.startsWith(`${path}/`));
  return [...new Set([...chosen, ...planned.filter(isHolder)])];
}

function planRevert(store: VersionStore, rows: ChangeRow[], paths: string[] = []): Planned[] {
  const revert = (net: NetChange): Planned => ({
    folder: net.folder,
    path: net.path,
    expected: [net.after],
    wanted: net.before,
    obstacle: obstacleTo(
      store,
      net,
      paths.some((typed) => isNamed(net, typed)),
    ),
    reverts: net.rows,
  });
  return netChanges(rows.filter(({ undone_by }) => undone_by === null))
    .filter((net) => !amountsToNothing(net))
    .map(revert);
}

function rowsToUndo(store: VersionStore, { run_id, step }: Request): ChangeRow[] {
  const rows = ownChanges(store, run_id);
  if (step === undefined) return rows;
  const steps = stepsWithChanges(rows);
  const message = `There is no step ${step}: ${counted(steps.length, 'step')} of the run changed files.`;
  return steps[step - 1]?.rows ?? fail('not_found', message, { command: `muster changes ${run_id} --steps` });
}

/** The steps of one action share a key. */
function lastUndo(store: VersionStore, { run_id, paths }: Request): ChangeRow[] {
  const rows = standing(store, run_id, 'undo');
  const last = rows
    .filter(isListed)
    .findLast((row) => paths?.some((typed) => isNamedBy({ ...row.step, path: row.path }, typed)) ?? true);
  return rows.filter(({ step }) => step.key === (last ?? rows.at(-1))?.step.key);
}

/** The turns of a fork's chat, the run that it came from, and so on back to the real folder. */
function lineageOf(journal: JournalReader, runId: string): Set<string> {
  const inCopies = journal.runsInCopies();
  const runs = new Set([runId]);
  for (const id of runs) {
    const { fork, workspace } = startOf(journal, id) ?? {};
    if (fork) runs.add(fork.run_id);
    for (const turn of inCopies) if (turn.workspace === workspace) runs.add(turn.run_id);
  }
  return runs;
}

/**
 * Brings all that the chat has changed in its copy, up to this run, to the real folder. A file there is replaced if it
 * is as the fork found it, or as the original run or an earlier apply went on to leave it.
 */
export async function planApply(
  store: VersionStore,
  journal: JournalReader,
  runId: string,
): Promise<Planned[]> {
  const start = requireStart(journal, runId);
  const planned: Planned[] = [];
  for (const { folder, real } of await foldersOf(start)) {
    if (folder === real) continue;
    const steps = stepsIn(store, folder).filter(
      ({ run_id }) => (startOf(journal, run_id)?.at ?? 0) <= start.at,
    );
    const lineage = lineageOf(journal, runId);
    const since = changesOf(
      store,
      stepsIn(store, real).filter(({ run_id }) => lineage.has(run_id)),
    );
    const laterOf = new Map(netChanges(since).map(({ path, rows }) => [path, rows]));
    for (const { path, before, after, rows } of netChanges(changesOf(store, steps))) {
      if (after?.kind === 'skipped') continue;
      const expected = [before, ...rows.map((row) => row.after)];
      const later = laterOf.get(path) ?? [];
      if (isSameVersion(before, after) && later.length === 0) continue;
      for (const row of later)
        if (expected.some((one) => isSameVersion(one, row.before))) expected.push(row.after);
      planned.push({
        folder: real,
        path,
        expected,
        wanted: after,
        obstacle: whyNotRestorable(store, path, [after]),
        reverts: [],
      });
    }
  }
  return planned;
}

export async function plan(
  store: VersionStore,
  journal: JournalReader,
  request: Request,
  /** What an apply brings in, for a run that worked in the real folder. */
  leftovers: Planned[] = [],
): Promise<Planned[]> {
  const { run_id, action, paths, step } = request;
  if (step !== undefined && action !== 'undo') fail('bad_input', 'Only an undo can be limited to one step.');
  const isAboutCopy = action === 'apply' || action === 'unapply';
  const inCopy = isAboutCopy && requireStart(journal, run_id).copied_from;
  if (isAboutCopy && !inCopy && leftovers.length + standing(store, run_id, 'apply').length === 0)
    fail('bad_input', `Run ${run_id} worked in the real folder, so there is nothing to apply.`);
  if (action === 'apply') {
    const planned = inCopy ? await planApply(store, journal, run_id) : leftovers;
    requireKnown(planned, paths, run_id);
    return chosenOf(planned, paths);
  }
  const rows =
    action === 'undo'
      ? rowsToUndo(store, request)
      : action === 'redo'
        ? lastUndo(store, request)
        : standing(store, run_id, 'apply');
  requireKnown(netChanges(action === 'redo' ? ownChanges(store, run_id) : rows), paths, run_id);
  return chosenOf(planRevert(store, rows, paths), paths);
}
