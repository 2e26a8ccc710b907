import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { placeWhole } from '../../disk/write-whole';
import { problem } from '../../domain/problem';
import type { Problem } from '../../protocol/problem';

// Python cannot read inside the packaged app's archive, so the host travels in the bundle and is written out.
const SOURCES = import.meta.glob<string>('./**/*.py', {
  base: '../../../resources/python',
  query: '?raw',
  import: 'default',
  eager: true,
});

/** How to start the Python host, and what to say if there is no Python. */
export async function pythonHost(
  cache: string,
): Promise<{ program: string; args: string[]; missing: Problem }> {
  const version = hash('sha256', JSON.stringify(SOURCES)).slice(0, 16);
  const folder = join(cache, `python-${version}`);
  for (const [name, text] of Object.entries(SOURCES)) {
    const path = join(folder, name);
    if (!existsSync(path)) await placeWhole(path, text);
  }
  const program = process.env.MUSTER_PYTHON || (process.platform === 'win32' ? 'python' : 'python3');
  return {
    program,
    // -B: cached bytecode would hide an edit made within the same second.
    args: ['-B', '-u', '-X', 'utf8', join(folder, 'main.py')],
    missing: problem('skill_load_failed', `Python was not found: there is no program "${program}".`, {
      hint: 'Install Python 3.9 or newer, or set MUSTER_PYTHON to its path.',
    }),
  };
}
