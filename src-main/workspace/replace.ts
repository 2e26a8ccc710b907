import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { writeWhole } from '../disk/write-whole';

/**
 * Replaces a file whole or not at all, and makes it and its folders if need be. It keeps its mode unless `mode` gives
 * another, and other hard links to it keep their content. Call it in the file's turn.
 */
export async function replaceFile(realPath: string, bytes: Uint8Array, mode?: number): Promise<void> {
  await mkdir(dirname(realPath), { recursive: true });
  await writeWhole(realPath, bytes, mode === undefined ? {} : { mode });
}
