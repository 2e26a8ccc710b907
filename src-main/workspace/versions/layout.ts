// Where versions and copies are in the data folder.
import { statSync } from 'node:fs';
import { join } from 'node:path';

export const versionsFolder = (dataFolder: string): string => join(dataFolder, 'file-versions');
export const storeFile = (dataFolder: string): string => join(versionsFolder(dataFolder), 'versions.sqlite');
export const copiesFolder = (dataFolder: string): string => join(dataFolder, 'copies');

export function versionsBytes(dataFolder: string): number {
  const sizeOf = (ending: string): number =>
    statSync(storeFile(dataFolder) + ending, { throwIfNoEntry: false })?.size ?? 0;
  return sizeOf('') + sizeOf('-wal');
}

/** It is there from before a copy is made until its run is in the journal. */
export const markOfNewCopy = (dataFolder: string, runId: string): string =>
  join(copiesFolder(dataFolder), runId, 'new');
