import type {
  FileChange,
  FileVersion,
  Restoration,
  RestoreAction,
  Undone,
} from '../../protocol/views/changes';
import { counted, someOf } from '../words/figures';

type Version = FileVersion | null | undefined;

/** Files whose bytes were not kept can only be told apart by their size and time. */
export function isSameVersion(a: Version, b: Version): boolean {
  if (!a || !b) return !a && !b;
  if (a.kind !== b.kind) return false;
  if (a.kind === 'link' || a.kind === 'skipped') return a.target === b.target;
  if (a.mode !== b.mode) return false;
  if (a.kind === 'folder') return true;
  return a.hash && b.hash ? a.hash === b.hash : a.size === b.size && a.mtime === b.mtime;
}

/** Folders come and go with their files, so lists leave them out. */
export function isListed({ before, after }: Pick<FileChange, 'before' | 'after'>): boolean {
  return [before, after].some((version) => version && version.kind !== 'folder');
}

export function fileChange(folder: string, path: string, before: Version, after: Version): FileChange {
  const change = !before ? 'added' : !after ? 'deleted' : 'modified';
  return { path, folder, change, before: before ?? null, after: after ?? null };
}

export function byPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : a.path > b.path ? 1 : 0;
}

/** What goes is removed from the inside out, and then what comes is made from the outside in. */
export function inWritingOrder<Change extends { path: string }>(
  changes: Change[],
  wanted: (change: Change) => Version,
): Change[] {
  const sorted = changes.toSorted(byPath);
  return [...sorted.filter((one) => !wanted(one)).reverse(), ...sorted.filter(wanted)];
}

/** What an action does to a file, before and after the fact. */
export function verbsFor(action: RestoreAction, { change }: FileChange): { will: string; did: string } {
  if (change === 'deleted') return { will: 'Delete', did: 'Deleted' };
  if (action === 'undo' || action === 'unapply') return { will: 'Restore', did: 'Restored' };
  return change === 'added' ? { will: 'Add', did: 'Added' } : { will: 'Replace', did: 'Replaced' };
}

export const RESTORE_WORDS: Record<RestoreAction, { label: string; did: string; none: string }> = {
  undo: { label: 'Undo', did: 'Undid the changes to', none: 'There is nothing to undo.' },
  redo: { label: 'Redo', did: 'Redid the changes to', none: 'There is no undo to take back.' },
  apply: { label: 'Apply', did: 'Applied the changes to', none: 'There is nothing to apply.' },
  unapply: { label: 'Take back', did: 'Took back the changes to', none: 'Nothing has been applied.' },
};

export function describeRestoration(action: RestoreAction, { done, left }: Restoration): string {
  const { did, none } = RESTORE_WORDS[action];
  const sentences = [
    done.length > 0 && `${did} ${counted(done.length, 'file')}.`,
    left.length > 0 &&
      `Left as ${left.length === 1 ? 'it is' : 'they are'}: ${someOf(left.map(({ path }) => path))}.`,
  ];
  return sentences.filter(Boolean).join(' ') || none;
}

/** For a later turn's model, which would otherwise take those files to be as it left them. */
export function describeUndone({ paths, more }: Undone): string {
  const rest = more > 0 ? ` and ${counted(more, 'more file')}` : '';
  return `Afterwards the user undid the changes to ${paths.join(', ')}${rest}. Read them again before relying on them.`;
}

export const describeUnmerged = (paths: string[]): string =>
  `Changed in a coder’s own copy, and not merged: ${someOf(paths)}.`;

export const describeNotKept = (folders: string[]): string =>
  `The run also made ${someOf(folders)}, which an undo leaves.`;

export const describeUnsure = (paths: string[]): string =>
  `${someOf(paths)} changed while a command or tool ran. If a save of yours is among the changes shown, a redo brings it back.`;
