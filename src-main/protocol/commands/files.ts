import { z } from 'zod';
import { MAX } from '../limits';
import type { FileChange } from '../views/changes';
import { command, path, run_id } from './command';

/** Folders come first, and each kind is in natural order. */
export interface FolderListing {
  path: string;
  /** Differs once the folder's entries may. */
  stamp: string;
  folders: string[];
  files: string[];
  /** Why it cannot be listed, or not whole. */
  note?: string;
}

/** At most one of `text`, `image` and `note`, which says why there is nothing to show. `image` is a data address. */
export interface FileContent {
  stamp: string;
  size: number;
  text?: string;
  image?: string;
  note?: string;
}

/** Relative to the root, with forward slashes. The root itself is empty. */
const inside = z.string().max(4096);
const stamp = z.string().optional();

/** A workspace as the user browses it. What still has the `stamp` that is given is not sent again. */
export const FILE_COMMANDS = {
  'files.list': command({ root: path, folders: z.array(z.object({ path: inside, stamp })).max(1000) })<
    FolderListing[]
  >(),
  'files.read': command({ root: path, path: inside, stamp })<FileContent | null>(),
  /** What these runs together have changed there, less what was undone. */
  'files.changed': command({ root: path, run_ids: z.array(run_id).max(MAX.historyTurns) })<FileChange[]>(),
};
