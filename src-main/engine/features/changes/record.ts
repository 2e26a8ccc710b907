// A run, as the jobs on file versions need it: its start from the journal, and its steps from the store.
import { realpathSync } from 'node:fs';
import { groupBy } from '../../../domain/groups';
import { fail } from '../../../domain/problem';
import type { EventSource } from '../../../protocol/events/event-source';
import type { EventOf, RunEvent } from '../../../protocol/events/events';
import { isWithin, realPath } from '../../../workspace/paths';
import { taskCopiesFolder } from '../../../workspace/versions/layout';
import { type ChangeRow, type StepRow, changesOf, stepsOf } from '../../../workspace/versions/steps';
import type { VersionStore } from '../../../workspace/versions/store';
import { listedChanges } from './net';

export type Start = EventOf<'run_started'>;

/** A workspace of a run, as real paths. `real` is the folder itself, unless that is a copy. */
export interface Folder {
  folder: string;
  real: string;
}

export function startOf(journal: EventSource, runId: string): Start | undefined {
  const run = journal.run(runId);
  const [start] = run ? journal.events(run.id, 0, 1) : [];
  if (start?.type !== 'run_started') return undefined;
  // The folders that a trace file names are nothing to act on.
  return start.imported ? { ...start, copied_from: undefined, subteams: undefined } : start;
}

export function requireStart(journal: EventSource, runId: string): Start {
  return (
    startOf(journal, runId) ?? fail('not_found', `There is no run "${runId}".`, { command: 'muster runs' })
  );
}

/** The run's own workspace comes first, and then those of its inner teams. */
export async function foldersOf(
  start: Pick<Start, 'workspace' | 'copied_from' | 'subteams'>,
): Promise<Folder[]> {
  const folders = new Map<string, Folder>();
  for (const { workspace, copied_from } of [start, ...(start.subteams ?? [])]) {
    if (!workspace) continue;
    const folder = await realPath(workspace);
    folders.set(folder, { folder, real: copied_from ? await realPath(copied_from) : folder });
  }
  return [...folders.values()];
}

/** What the run's own steps did, in order. What a coder does in its own copy counts once it is merged. */
export function ownChanges(store: VersionStore, runId: string): ChangeRow[] {
  const copies = taskCopiesFolder(realpathSync.native(store.dataFolder));
  return changesOf(
    store,
    stepsOf(store, runId).filter(({ kind, folder }) => kind === 'step' && !isWithin(folder, copies)),
  );
}

/** The steps that changed a file, in the order in which they began. One call of a skill may have several rows. */
export function stepsWithChanges(rows: ChangeRow[]): { step: StepRow; rows: ChangeRow[] }[] {
  const inOrder = rows.toSorted((a, b) => a.step.id - b.step.id);
  return [...groupBy(inOrder, ({ step }) => step.key).values()]
    .map((own) => ({ step: own[0]!.step, rows: own.toSorted((a, b) => a.id - b.id) }))
    .filter((group) => listedChanges(group.rows).length > 0);
}

/** The changes of the run's actions of this kind that have not been taken back. */
export function standing(store: VersionStore, runId: string, kind: 'undo' | 'apply'): ChangeRow[] {
  const steps = stepsOf(store, runId).filter((step) => step.kind === kind);
  return changesOf(store, steps).filter(({ undone_by }) => undone_by === null);
}

/** The run's events whose stored JSON matches the pattern. */
export function eventsLike(journal: EventSource, runId: string, like: string): RunEvent[] {
  const run = journal.run(runId);
  return run ? journal.events(run.id, 0, run.last_seq, like) : [];
}

/** Whether a skill of the run was let change something. */
export function hadEffects(journal: EventSource, runId: string): boolean {
  return eventsLike(journal, runId, '%"type":"effect!_started"%').some(
    (event) => event.type === 'effect_started' && event.effect !== 'read' && typeof event.origin !== 'object',
  );
}
