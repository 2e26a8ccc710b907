import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { writeWhole } from '../disk/write-whole';
import { fail } from '../protocol/problem';
import type { Files } from './tree';

/** Writes files below a folder. If any would replace one that differs, none is written. */
export async function placeFiles(folder: string, files: Files, { replace = false } = {}): Promise<void> {
  for (const [path, bytes] of replace ? [] : files) {
    const there = await readFile(join(folder, path)).catch(() => bytes);
    if (!there.equals(bytes))
      fail('bad_input', `${join(folder, path)} exists already.`, {
        hint: 'Name another place, or add --force.',
      });
  }
  for (const [path, bytes] of files) {
    const target = join(folder, path);
    try {
      await mkdir(dirname(target), { recursive: true });
      await writeWhole(target, bytes);
    } catch (error) {
      fail('save_failed', `${target} could not be written: ${(error as Error).message}`);
    }
  }
}
