import { readFile, readdir, stat } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import type { Workspace } from 'muster/skill';

export const MIB = 1024 * 1024;
const MAX_FILES = 100_000;
const NOT_ENTERED = new Set(['node_modules', '.git', '.venv', 'venv', '__pycache__', '.pytest_cache']);

export function relativePath({ root }: Workspace, real: string): string {
  return relative(root, real).split(sep).join('/') || '.';
}

/** Undefined if there is no such file. `path` is its name in errors. */
export async function readBytes(real: string, path: string, maxMib: number): Promise<Buffer | undefined> {
  const stats = await stat(real).catch(() => undefined);
  if (!stats) return undefined;
  if (stats.isDirectory()) throw new Error(`${path} is a folder. Give the path of a file.`);
  if (!stats.isFile()) throw new Error(`${path} is not an ordinary file.`);
  if (stats.size > maxMib * MIB) throw new Error(`${path} is larger than ${maxMib} MiB.`);
  return readFile(real);
}

export function noSuchFile(path: string): never {
  throw new Error(`There is no file ${path}. Paths are relative to the workspace; list_files shows them.`);
}

/** The files at or below `path` that may be read, as sorted workspace paths. Links are not followed. */
export async function findFiles(workspace: Workspace, path: string, pattern = '*'): Promise<string[]> {
  const real = await workspace.resolve(path, 'read');
  const stats = await stat(real).catch(() => noSuchFile(path));
  if (!stats.isDirectory()) return [relativePath(workspace, real)];
  const { default: picomatch } = await import('picomatch');
  const matches = picomatch(pattern || '*', { dot: true, nocase: true, basename: !pattern.includes('/') });
  const found: string[] = [];
  const folders = [real];
  for (const folder of folders) {
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      const child = join(folder, entry.name);
      if (entry.isFile()) {
        if (matches(relative(real, child).split(sep).join('/'))) found.push(relativePath(workspace, child));
      } else if (entry.isDirectory() && !NOT_ENTERED.has(entry.name)) {
        await workspace.resolve(child, 'read').then(
          (allowed) => folders.push(allowed),
          () => {},
        );
      }
    }
    if (found.length + folders.length > MAX_FILES) {
      throw new Error(`${path} holds more than ${MAX_FILES} files. Give the path of a folder inside it.`);
    }
  }
  return found.sort();
}
