// Packages that only some tests need, installed once into the tests' cache.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { promisify } from 'node:util';

export async function installOnce(folder: string, ...packages: string[]): Promise<void> {
  if (existsSync(folder)) return;
  // It is made beside its place, so that nobody finds half of it there.
  await mkdir(dirname(folder), { recursive: true });
  const draft = await mkdtemp(`${folder}-`);
  try {
    const flags = ['--prefix', draft, '--ignore-scripts', '--no-audit', '--no-fund'];
    await promisify(execFile)('npm', ['install', ...flags, ...packages]);
    await rename(draft, folder);
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    // Another test run may have finished first.
    if (!existsSync(folder)) throw error;
  }
}
