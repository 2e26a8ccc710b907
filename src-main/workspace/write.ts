// Every write that a skill makes to a user's file passes here.
//
// A skill's `workspace` methods are served in its agent's process, where every read passes `Reader`. Each step's
// outcome lists what it showed of files, and a write is held to that, so what an agent has seen needs no saving, and is
// the same after a restart or in a fork. A preview lists the files that it is about, and the call is held to that list
// too.
import { placeWhole } from '../disk/write-whole';
import type { ApprovedFile, Preview } from '../protocol/events/approval';
import type { Bounds } from './bounds';
import { inTurn } from './lock';
import { readBytes } from './read';
import { recordChange } from './versions/capture';
import type { Author } from './versions/steps';

export const MAX_CHANGED_MIB = 2;

/** What the writes of one skill call share. */
export interface Writer {
  bounds: Bounds;
  author: Author;
}

/** A change as it would be approved. */
export interface Proposal {
  preview: Preview;
  files: ApprovedFile[];
}

/** What "allow always" covers, for each skill that changes files. */
export const scopeOfWrites = ({ copiedFrom, root }: Bounds): string =>
  `any file in the workspace ${copiedFrom ?? root}`;

/**
 * Changes the file at `real`, which has been checked against the bounds. `plan` runs in the file's turn: it gets the
 * bytes as they are then, and gives the new ones or throws.
 */
export function changeFile(
  { bounds, author }: Writer,
  real: string,
  plan: (before: Buffer | undefined) => Buffer | Promise<Buffer>,
): Promise<void> {
  return inTurn(bounds.dataFolder, real, async () => {
    const before = await readBytes(bounds, real, MAX_CHANGED_MIB);
    const after = await plan(before);
    if (before?.equals(after)) return;
    await recordChange(bounds, author, [[real, after]], () => placeWhole(real, after));
  });
}
