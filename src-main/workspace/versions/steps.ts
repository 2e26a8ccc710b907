// The record of who changed what.
import type { FileVersion, RestoreAction } from '../../protocol/views/changes';
import { generationOf } from './history';
import type { VersionStore } from './store';

/** Who makes a change. */
export interface Author {
  run_id: string;
  /** The run's task and step, as `stepKey` joins them. */
  key: string;
  agent_id: string;
  /** The command, or else the skill's name. */
  title: string;
}

export const stepKey = (taskId: string, stepId: string): string => `${taskId}/${stepId}`;

export const taskOfKey = (key: string): string => key.split('/')[0] ?? '';

/** Of the background command that a step has started, which ends later than that step. */
export const backgroundKey = (key: string): string => `${key}&`;

/**
 * `baseline` changes nothing, and marks how a run found the workspace. `inherited` is an earlier turn's step in the
 * copy that a fork was made from. The actions are the user's.
 */
export type StepKind = 'baseline' | 'step' | 'inherited' | RestoreAction;

/** What is running, and may change any file. */
export type Watched = 'command' | 'background' | 'skill';

export interface StepRow extends Author {
  id: number;
  kind: StepKind;
  folder: string;
  at: number;
  /** The workspace before and after it. Null for a step that a fork took over. */
  first_generation: number | null;
  last_generation: number | null;
  /** `waiting`: it has asked somebody else, and is credited with nothing meanwhile. */
  open: Watched | 'waiting' | null;
  /** Its versions had to make room for newer ones. */
  pruned: number;
}

/**
 * `late`: the file was written after the step was killed. `shared`: another run's command was running too. `other`: the
 * step was not writing at the time. `by_hand`: it was, but the change looks like a save by the user.
 */
export type Doubt = 'late' | 'shared' | 'other' | 'by_hand';

export interface Difference {
  path: string;
  before: FileVersion | null;
  after: FileVersion | null;
}

export interface ChangeRow extends Difference {
  id: number;
  step: StepRow;
  doubt: Doubt | null;
  /** The step that took it back. */
  undone_by: number | null;
}

export function addStep(
  store: VersionStore,
  root: string,
  kind: StepKind,
  author: Author,
  open?: Watched,
): number {
  const generation = generationOf(store, root);
  return store.run(
    `INSERT INTO steps (run_id, kind, folder, key, agent_id, title, at, first_generation, last_generation, open)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    author.run_id,
    kind,
    root,
    author.key,
    author.agent_id,
    author.title,
    Date.now(),
    generation,
    generation,
    open ?? null,
  ).id;
}

/** The step reaches up to the workspace as it is now. */
export function extendStep(store: VersionStore, root: string, step: number): void {
  store.run('UPDATE steps SET last_generation = ? WHERE id = ?', generationOf(store, root), step);
}

/** A `pending` change is about to be made. */
export function addChange(
  store: VersionStore,
  step: number,
  { path, before, after }: Difference,
  { doubt, pending }: { doubt?: Doubt | null; pending?: boolean } = {},
): void {
  store.run(
    'INSERT INTO changes (step, path, before, after, doubt, pending) VALUES (?, ?, ?, ?, ?, ?)',
    step,
    path,
    JSON.stringify(before),
    JSON.stringify(after),
    doubt ?? null,
    pending ? 1 : 0,
  );
}

/** Oldest first. */
export function stepsOf(store: VersionStore, runId: string): StepRow[] {
  return store.all('SELECT * FROM steps WHERE run_id = ? ORDER BY id', runId);
}

export function stepsIn(store: VersionStore, root: string): StepRow[] {
  return store.all('SELECT * FROM steps WHERE folder = ? ORDER BY id', root);
}

export function openSteps(store: VersionStore, root: string): StepRow[] {
  return store.all('SELECT * FROM steps WHERE folder = ? AND open IS NOT NULL ORDER BY id', root);
}

/** In the order in which they were made. */
export function changesOf(store: VersionStore, steps: StepRow[], { pending = false } = {}): ChangeRow[] {
  type Stored = Omit<ChangeRow, 'before' | 'after'> & { before: string; after: string };
  return steps
    .flatMap((step) =>
      store
        .all<Stored>(`SELECT * FROM changes WHERE step = ? AND ${pending ? '' : 'NOT '}pending`, step.id)
        .map((row): ChangeRow => ({
          ...row,
          step,
          before: JSON.parse(row.before),
          after: JSON.parse(row.after),
        })),
    )
    .sort((a, b) => a.id - b.id);
}
