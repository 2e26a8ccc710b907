import { execFileSync, spawnSync } from 'node:child_process';

export const IS_WINDOWS = process.platform === 'win32';

const LIST_ON_WINDOWS =
  "Get-CimInstance Win32_Process | ForEach-Object { $_.ProcessId, $_.ParentProcessId, 'R', $_.CommandLine -join ' ' }";

/** A process that has ended, but whose parent has not yet collected it, does not count. Nor does the one that lists them. */
function living() {
  const [program, ...args] = IS_WINDOWS
    ? ['powershell', '-NoProfile', '-Command', LIST_ON_WINDOWS]
    : ['ps', '-A', '-ww', '-o', 'pid=', '-o', 'ppid=', '-o', 'stat=', '-o', 'args='];
  const { stdout, pid: lister, status } = spawnSync(program, args, { encoding: 'utf8', maxBuffer: Infinity });
  if (status !== 0) throw new Error(`${program} could not list the processes.`);
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +[^Z ]\S* *(.*)/gm)]
    .map(([, pid, parent, command = '']) => ({ pid: Number(pid), parent: Number(parent), command }))
    .filter(({ pid }) => pid !== lister);
}

/** Every living process, with its parent. */
export function processes(): Map<number, number> {
  return new Map(living().map(({ pid, parent }) => [pid, parent]));
}

export function descendantsOf(pid: number): number[] {
  const all = processes();
  const found = [pid];
  for (const ancestor of found)
    for (const [child, parent] of all) if (parent === ancestor && !found.includes(child)) found.push(child);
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

export const isRunning = (pid: number): boolean => processes().has(pid);

export function pidsWith(argument: string): number[] {
  return living().flatMap(({ pid, command }) => (command.includes(argument) ? pid : []));
}

export const PYTHON = process.env.MUSTER_PYTHON ?? (IS_WINDOWS ? 'python' : 'python3');
export const HAS_PYTHON =
  spawnSync(PYTHON, ['-c', 'import sys; assert sys.version_info >= (3, 9)']).status === 0;

export const HAS_PRLIMIT = spawnSync('prlimit', ['--version']).status === 0;

/** The kernel then refuses this process any write past that many bytes of a file. */
export function limitFileSize(pid: number, bytes: number | 'unlimited') {
  execFileSync('prlimit', ['--pid', String(pid), `--fsize=${bytes}:`]);
}
