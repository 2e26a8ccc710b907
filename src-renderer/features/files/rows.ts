// The rows of the tree: what is listed of the open folders, with the chat's changes marked.
import type { FolderListing } from '@protocol/commands/files';
import type { FileChange } from '@protocol/views/changes';

export type Listings = ReadonlyMap<string, FolderListing>;

export interface Row {
  path: string;
  name: string;
  depth: number;
  /** Its place among its siblings, from 1, and their number. */
  place: number;
  siblings: number;
  /** Absent for a file. */
  folder?: { isOpen: boolean; hasChanges: boolean; note?: string };
  change?: FileChange;
}

export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

const { compare } = new Intl.Collator('en', { numeric: true });

/** By folder, the names that lead to a changed file. A deleted one is in no listing. */
function changedNames(changes: FileChange[]): Map<string, Record<'folders' | 'files', Set<string>>> {
  const byFolder = new Map<string, Record<'folders' | 'files', Set<string>>>();
  for (const change of changes) {
    for (let path = change.path; path !== ''; path = parentOf(path)) {
      const names = byFolder.get(parentOf(path)) ?? { folders: new Set(), files: new Set() };
      names[path === change.path ? 'files' : 'folders'].add(path.slice(path.lastIndexOf('/') + 1));
      byFolder.set(parentOf(path), names);
    }
  }
  return byFolder;
}

function merged(listed: string[] = [], changed?: Set<string>): string[] {
  if (!changed?.size) return listed;
  const all = new Set([...listed, ...changed]);
  return all.size === listed.length ? listed : [...all].sort(compare);
}

export function treeRows(listings: Listings, open: ReadonlySet<string>, changes: FileChange[]): Row[] {
  const changed = changedNames(changes);
  const byPath = new Map(changes.map((change) => [change.path, change]));
  const rows: Row[] = [];
  function add(parent: string, depth: number): void {
    const [listing, marked] = [listings.get(parent), changed.get(parent)];
    const folders = merged(listing?.folders, marked?.folders);
    const names = [...folders, ...merged(listing?.files, marked?.files)];
    for (const [at, name] of names.entries()) {
      const path = parent === '' ? name : `${parent}/${name}`;
      const row: Row = { path, name, depth, place: at + 1, siblings: names.length };
      if (at >= folders.length) row.change = byPath.get(path);
      else
        row.folder = {
          isOpen: open.has(path),
          hasChanges: changed.has(path),
          note: listings.get(path)?.note,
        };
      rows.push(row);
      if (row.folder?.isOpen) add(path, depth + 1);
    }
  }
  add('', 0);
  return rows;
}

export const changedRows = (changes: FileChange[]): Row[] =>
  changes.map((change, at) => ({
    path: change.path,
    name: change.path,
    depth: 0,
    place: at + 1,
    siblings: changes.length,
    change,
  }));
