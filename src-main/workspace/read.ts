import { hash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { fail } from '../domain/problem';
import { pathAsShown } from './attached';
import type { Bounds } from './bounds';

const MIB = 1024 * 1024;

/** The bytes at `real`, which has been checked against the bounds. Undefined if there is no such file. */
export async function readBytes(bounds: Bounds, real: string, maxMib: number): Promise<Buffer | undefined> {
  const stats = await stat(real).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR') throw error;
  });
  if (!stats) return undefined;
  const path = pathAsShown(bounds, real) || '.';
  if (stats.isDirectory()) fail('bad_input', `${path} is a folder. Give the path of a file.`);
  if (!stats.isFile()) fail('bad_input', `${path} is not an ordinary file.`);
  if (stats.size > maxMib * MIB) fail('too_large', `${path} is larger than ${maxMib} MiB.`);
  return readFile(real);
}

/** Names a version of a file. */
export function hashOf(bytes: Buffer): string {
  return hash('sha256', bytes).slice(0, 24);
}
