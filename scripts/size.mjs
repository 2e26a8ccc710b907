// Fails if Muster, as npm installs it, is over its limit. It weighs the build, and the checkout's copy of each package that users get.
import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const ROOT = join(import.meta.dirname, '..');
const MOST_MB = 350;
/** A file takes whole blocks of the disk. */
const BLOCK = 4096;

/** @type {(path: string) => number} Without the packages inside it, which the lock file lists too. */
function bytesOf(path) {
  const stats = statSync(path);
  if (!stats.isDirectory()) return Math.ceil(stats.size / BLOCK) * BLOCK;
  const names = readdirSync(path).filter((name) => name !== 'node_modules');
  return names.reduce((sum, name) => sum + bytesOf(join(path, name)), BLOCK);
}

const { packages } = /** @type {{ packages: Record<string, { dev?: true }> }} */ (
  JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'))
);
// TypeScript is in the lock file as an optional peer, which npm does not install for users.
const installed = Object.entries(packages).flatMap(([path, { dev }]) =>
  !path || dev || /\/@?typescript\b/.test(path) ? [] : path,
);
const paths = ['out', 'examples', 'schema', ...installed].map((path) => join(ROOT, path));
const megabytes = Math.ceil(
  paths.reduce((sum, path) => sum + (existsSync(path) ? bytesOf(path) : 0), 0) / 1e6,
);
console.log(`Installed by npm, Muster takes ${megabytes} MB. The limit is ${MOST_MB}.`);
process.exitCode = megabytes > MOST_MB ? 1 : 0;
