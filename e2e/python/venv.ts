// A virtual environment with the packages of requirements.txt, made once for each content of that file.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CACHE } from '../kit/paths';

const REQUIREMENTS = join(import.meta.dirname, 'requirements.txt');
const WINDOWS = process.platform === 'win32';
const run = promisify(execFile);
const pythonIn = (venv: string) => join(venv, WINDOWS ? 'Scripts/python.exe' : 'bin/python');

/** The path of that environment's Python. Run a package's program with `-m`: the environment has been moved. */
export async function venvPython(): Promise<string> {
  const digest = createHash('sha256').update(await readFile(REQUIREMENTS));
  const venv = join(CACHE, `venv-${digest.digest('hex').slice(0, 12)}`);
  if (existsSync(venv)) return pythonIn(venv);

  // It is made beside its place, so that nobody finds half an environment there.
  await mkdir(CACHE, { recursive: true });
  const draft = await mkdtemp(`${venv}-`);
  try {
    await run(process.env.MUSTER_PYTHON || (WINDOWS ? 'python' : 'python3'), ['-m', 'venv', draft]);
    await run(pythonIn(draft), ['-m', 'pip', 'install', '--quiet', '--no-compile', '-r', REQUIREMENTS]);
    await rename(draft, venv);
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    // Another test run may have finished the same environment first.
    if (!existsSync(venv)) throw error;
  }
  return pythonIn(venv);
}

/** Vitest calls this before any test file, so installing counts against no test's time. */
export async function setup(): Promise<void> {
  await venvPython();
}
