// opencode's own build for this machine, installed once into the tests' cache.
import { join } from 'node:path';
import { installOnce } from '../kit/npm-cache';
import { CACHE } from '../kit/paths';

const VERSION = '1.19.6';
const PACKAGE = `opencode-linux-${process.arch}`;
const FOLDER = join(CACHE, `opencode-${VERSION}`);

export const OPENCODE = join(FOLDER, 'node_modules', PACKAGE, 'bin', 'opencode');

/** Vitest calls this before any test file, so installing counts against no test's time. */
export async function setup(): Promise<void> {
  if (process.platform === 'linux') await installOnce(FOLDER, `${PACKAGE}@${VERSION}`);
}
