import { execFileSync, spawnSync } from 'node:child_process';

/** Every living process, with its parent. */
export function processes(): Map<number, number> {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' }).trim().split('\n');
  const living = rows.map((row) => row.trim().split(/\s+/)).filter(([, , state]) => !state.startsWith('Z'));
  return new Map(living.map(([pid, parent]) => [Number(pid), Number(parent)]));
}

export function descendantsOf(pid: number): number[] {
  const all = processes();
  const found = [pid];
  for (const ancestor of found) for (const [child, parent] of all) if (parent === ancestor) found.push(child);
  return found.slice(1);
}

/** Also true of a process that has ended, until its parent collects it. */
export function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** A process that has ended, but whose parent has not yet collected it, does not count. */
export function isRunning(pid: number): boolean {
  const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  return /^\s*[^Z\s]/.test(stdout);
}

export function pidsWith(argument: string): number[] {
  const { stdout } = spawnSync('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'args='], { encoding: 'utf8' });
  return stdout
    .split('\n')
    .filter((line) => line.includes(argument))
    .map((line) => Number.parseInt(line));
}

export const HAS_PYTHON =
  spawnSync(process.env.MUSTER_PYTHON ?? 'python3', ['-c', 'import sys; assert sys.version_info >= (3, 9)'])
    .status === 0;

export const HAS_PRLIMIT = spawnSync('prlimit', ['--version']).status === 0;

/** The kernel then refuses this process any write past that many bytes of a file. */
export function limitFileSize(pid: number, bytes: number | 'unlimited') {
  execFileSync('prlimit', ['--pid', String(pid), `--fsize=${bytes}:`]);
}
