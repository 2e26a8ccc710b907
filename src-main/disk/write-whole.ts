// Replaces a file whole or not at all. Other hard links to it keep their content.
//
// write-file-atomic makes one write call and ignores its count, so on a disk that fills up it would put half a file in
// place. Here it only makes, syncs and renames the temporary file, which Node fills: that writes on, or fails.
import { writeFileSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { whileHeld, whileHeldSync } from './held-files';

type Content = string | Uint8Array;

interface Options {
  /** By default that of the file which is replaced. */
  mode?: number;
}

export function writeWhole(path: string, content: Content, options: Options = {}): Promise<void> {
  return whileHeld(() =>
    writeFileAtomic(path, '', { ...options, tmpfileCreated: (made) => writeFile(made, content) }),
  );
}

/** Also makes the folders above it. */
export async function placeWhole(path: string, content: Content, options?: Options): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeWhole(path, content, options);
}

export function writeWholeSync(path: string, content: Content, options: Options = {}): void {
  whileHeldSync(() =>
    writeFileAtomic.sync(path, '', { ...options, tmpfileCreated: (made) => writeFileSync(made, content) }),
  );
}
