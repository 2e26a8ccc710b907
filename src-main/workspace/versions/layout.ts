// Where versions and copies are in the data folder.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { isWithin, shownPath } from '../paths';

export const versionsFolder = (dataFolder: string): string => join(dataFolder, 'file-versions');
export const storeFile = (dataFolder: string): string => join(versionsFolder(dataFolder), 'versions.sqlite');
export const copiesFolder = (dataFolder: string): string => join(dataFolder, 'copies');

/** Coders' own copies, by run and task. */
export const taskCopiesFolder = (dataFolder: string): string => join(dataFolder, 'task-copies');

export function versionsBytes(dataFolder: string): number {
  const sizeOf = (ending: string): number =>
    statSync(storeFile(dataFolder) + ending, { throwIfNoEntry: false })?.size ?? 0;
  return sizeOf('') + sizeOf('-wal');
}

/** It is there from before a copy is made until its run is in the journal. */
export const markOfNewCopy = (dataFolder: string, runId: string): string =>
  join(copiesFolder(dataFolder), runId, 'new');

/** It is there while all of a copy's files are. */
export const markOfWholeCopy = (dataFolder: string, runId: string): string =>
  join(copiesFolder(dataFolder), runId, 'whole');

/** The run for which the copy that holds `workspace` was made. */
export function copyAround(dataFolder: string, workspace: string): string | undefined {
  const copies = copiesFolder(dataFolder);
  return isWithin(workspace, copies) ? shownPath(workspace, copies).split('/')[0] : undefined;
}
