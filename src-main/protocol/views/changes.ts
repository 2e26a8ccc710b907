// What runs did to a user's files, as the window and the CLI are told it.
import { z } from 'zod';

/** What was at a path at one moment. */
export const FileVersion = z.object({
  /** `skipped` is a folder that is never looked into, such as `node_modules`. */
  kind: z.enum(['file', 'link', 'folder', 'skipped']),
  mode: z.int(),
  size: z.number(),
  mtime: z.number(),
  /** Names a file's bytes in the store. Absent where they were not kept. */
  hash: z.string().optional(),
  /** Where a link leads. */
  target: z.string().optional(),
});
export type FileVersion = z.infer<typeof FileVersion>;

export interface FileChange {
  /** Relative to `folder`, with forward slashes. */
  path: string;
  /** The workspace. A run has several where its inner teams have their own. */
  folder: string;
  change: 'added' | 'modified' | 'deleted';
  before: FileVersion | null;
  after: FileVersion | null;
}

export interface ChangedFile extends FileChange {
  /** All that the run did to it has been taken back. */
  undone: boolean;
  /** Why an undo will leave it, where that is known without a look at the file. */
  obstacle?: string;
}

export interface ChangeStep {
  /** Counts the run's steps that changed a file, from 1. */
  step: number;
  agent_id: string;
  /** The command, or else the skill's name. */
  title: string;
  files: ChangedFile[];
}

export interface RunChanges {
  files: ChangedFile[];
  steps: ChangeStep[];
  /** Folders such as `node_modules` that the run made, and that an undo leaves. */
  not_kept: string[];
  /** There is an undo to take back. */
  can_redo: boolean;
  /** Set for a run that works on a copy. `applied` says that changes of this run are in the real folder. */
  copy?: { folder: string; of: string; can_apply: boolean; applied: boolean };
  /** What coders that did not finish have changed in their own copies, which an apply brings in. */
  unmerged?: { paths: string[]; can_apply: boolean; applied: boolean };
  /** Why the list may not be whole, or cannot be undone. */
  note?: string;
}

/** `redo` takes back the last undo. `apply` brings a copy's changes to the real folder, and `unapply` takes that back. */
export const RestoreAction = z.enum(['undo', 'redo', 'apply', 'unapply']);
export type RestoreAction = z.infer<typeof RestoreAction>;

/** What an action did, or would do. Each change goes from the file as it was found to the version that is put there. */
export interface Restoration {
  done: FileChange[];
  /** These have the change that was meant. */
  left: (FileChange & { reason: string })[];
  /** Of an undo's `done`, those that changed during a command which does not name them. The user may have saved one. */
  unsure?: string[];
}

/** `text` is a unified diff. `note` says what that cannot show. */
export interface FileDiff {
  text?: string;
  note?: string;
}

export type NamedDiff = FileDiff & { path: string };

/** A step of a chat that changed files, as an agent is told it. */
export interface PastChange {
  /** Counts through all of the chat's turns, from 1. */
  change: number;
  turn: number;
  /** Which of its turn's tasks made it, where several changed files. A revision counts with the work that it revises. */
  task?: number;
  /** All that its task changed, that task changed back. */
  no_effect?: true;
  agent_id: string;
  title: string;
  files: Pick<ChangedFile, 'path' | 'change' | 'undone'>[];
  /** How many further files it changed. */
  more: number;
}

/** What an agent's undo did, or would do. */
export interface Undoing {
  done: NamedDiff[];
  left: { path: string; reason: string }[];
}

/** From run A's files to run B's. */
export interface FileComparison {
  files: FileChange[];
  note?: string;
}

/** The files of an earlier turn that the user had taken back when a run began. */
export const Undone = z.object({ run_id: z.string(), paths: z.array(z.string()), more: z.int() });
export type Undone = z.infer<typeof Undone>;
