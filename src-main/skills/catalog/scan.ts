import { readdir, stat } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import type { Loadable } from '../hosted/host-pool';

const MAX_DEPTH = 5;
const MAX_FOLDERS = 5000;
const CODE = /\.(m?ts|[cm]?js|py)$/i;
const ENTRY = /^(index|skill|__init__)\./i;
const NOT_A_SKILL = /^[._]|\.(d|test|spec)\.\w+$|^conftest\.py$/i;
const NOT_ENTERED = /^(\..*|node_modules|venv|__pycache__)$/;

/** A file that may hold skills. `name` is its own without the ending, or its folder's. */
export type Candidate = { name: string; path: string } & (Loadable | { source: 'skill_md' });

/** Code counts at the top, or as a folder's entry file. A SKILL.md may lie deeper, in folders for categories. */
export async function scanFolder(top: string): Promise<Candidate[]> {
  const candidates: Candidate[] = [];
  const neighbours: string[] = [];
  const addCode = (name: string, path: string): void => {
    candidates.push({ name, path, source: /\.py$/i.test(path) ? 'python' : 'module', neighbours });
  };
  const queue = [{ folder: top, depth: 0 }];
  for (const { folder, depth } of queue) {
    const { files, folders } = await entriesOf(folder);
    const manual = files.find((file) => file.toLowerCase() === 'skill.md');
    if (manual) candidates.push({ name: basename(folder), path: join(folder, manual), source: 'skill_md' });
    // The scripts beside a SKILL.md are for the model to read, and must not run just because they are listed.
    if (manual && depth > 0) continue;
    const code = files.filter((file) => CODE.test(file));
    neighbours.push(...code.map((file) => join(folder, file)));
    if (depth === 0) {
      for (const file of code)
        if (!NOT_A_SKILL.test(file)) addCode(basename(file, extname(file)), join(folder, file));
    } else if (depth === 1 && !basename(folder).startsWith('_')) {
      const entry = code.findLast((file) => ENTRY.test(file) && file.split('.').length === 2);
      if (entry) addCode(basename(folder), join(folder, entry));
    }
    if (depth === MAX_DEPTH || queue.length > MAX_FOLDERS) continue;
    for (const name of folders) queue.push({ folder: join(folder, name), depth: depth + 1 });
  }
  return candidates;
}

async function entriesOf(folder: string): Promise<{ files: string[]; folders: string[] }> {
  const files: string[] = [];
  const folders: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
    const kind = entry.isSymbolicLink() ? await stat(join(folder, entry.name)).catch(() => undefined) : entry;
    if (kind?.isFile()) files.push(entry.name);
    else if (kind?.isDirectory() && !NOT_ENTERED.test(entry.name)) folders.push(entry.name);
  }
  return { files: files.sort(), folders: folders.sort() };
}
