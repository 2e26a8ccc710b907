// opencode's own build for this machine, installed once into the tests' cache.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CACHE } from '../kit/paths';

const VERSION = '1.19.6';
const PACKAGE = `opencode-linux-${process.arch}`;
const FOLDER = join(CACHE, `opencode-${VERSION}`);

export const OPENCODE = join(FOLDER, 'node_modules', PACKAGE, 'bin', 'opencode');

/** Vitest calls this before any test file, so installing counts against no test's time. */
export async function setup(): Promise<void> {
  if (process.platform !== 'linux' || existsSync(FOLDER)) return;
  // It is made beside its place, so that nobody finds half of it there.
  await mkdir(CACHE, { recursive: true });
  const draft = await mkdtemp(`${FOLDER}-`);
  try {
    const flags = ['--prefix', draft, '--ignore-scripts', '--no-audit', '--no-fund'];
    await promisify(execFile)('npm', ['install', ...flags, `${PACKAGE}@${VERSION}`]);
    await rename(draft, FOLDER);
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    // Another test run may have finished first.
    if (!existsSync(FOLDER)) throw error;
  }
}
