import { mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

export const ROOT = join(import.meta.dirname, '..', '..');
export const BUILD = join(ROOT, 'out', 'main');
export const CLI = join(BUILD, 'cli.js');
/** What the tests download is kept here from one run to the next. */
export const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'muster-test');

/** Gives a function that writes a file below `folder`, and makes the folders on the way. */
export const writerIn = (folder: string) => (name: string, content: string | Uint8Array) => {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
};
