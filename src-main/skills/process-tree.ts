import { type ChildProcess, type IOType, spawn } from 'node:child_process';
import type { Duplex } from 'node:stream';
import spawnOnWindows from 'cross-spawn';
import { attempt } from '../domain/attempt';

interface TreeOptions {
  cwd?: string;
  env: Record<string, string>;
  stdin: IOType;
  /** Gives a Node child a message channel. */
  ipc?: boolean;
  /** On Windows, `command` is a command line for the system's shell. */
  shell?: boolean;
}

/** A process with all that it starts. The tree ends when its root does, and when this process does. */
export interface ProcessTree {
  child: ChildProcess;
  /** Settles when the root has ended and its output has been read. `code` is 127 for a missing program. */
  exited: Promise<{ code: number | null; signal: string | null }>;
  end(): Promise<void>;
}

export const PROGRAM_MISSING = 127;
const DRAIN_MS = 500;

// Leaves a watcher in the new process group, then becomes the program. Descriptor 3 reaches its end when we close
// it or die, however we die, and the watcher needs no help from a program that may be stuck. It first kills the
// descendants that moved to a group of their own, then the group, which includes itself.
const WATCHED = `
( (
  trap '' HUP INT TERM
  read -r line <&3
  PATH=/usr/bin:/bin:$PATH
  kill -s KILL $(ps -A -o pid= -o ppid= -o pgid= | awk -v root=$$ '
    { parent[$1] = $2; group[$1] = $3 }
    END { for (pid in parent) if (group[pid] != root)
      for (up = parent[pid]; up > 1 && (up in parent); up = parent[up])
        if (group[up] == root) { print pid; break } }')
  kill -s KILL -- -$$
) </dev/null >/dev/null 2>&1 4>&- & )
exec "$@" 3<&-`;

export function startTree(command: string, args: string[], options: TreeOptions): ProcessTree {
  const { cwd, env, stdin, ipc, shell } = options;
  const stdio = (lifeline: IOType): (IOType | 'ipc')[] => [
    stdin,
    'pipe',
    'pipe',
    lifeline,
    ipc ? 'ipc' : 'ignore',
  ];
  const windows = process.platform === 'win32';
  // On Windows, Node puts each child in a job that ends with this process. cross-spawn finds `.cmd` files, but takes a
  // shell's exit code 1 for a missing program.
  const child = windows
    ? (shell ? spawn : spawnOnWindows)(command, args, {
        cwd,
        env,
        shell,
        stdio: stdio('ignore'),
        windowsHide: true,
      })
    : spawn('/bin/sh', ['-c', WATCHED, 'muster', command, ...args], {
        cwd,
        env,
        stdio: stdio('pipe'),
        detached: true,
      });
  const kill = windows ? () => killWindowsTree(child) : holdLifeline(child);
  child.stdin?.on('error', () => {});

  const exited: ProcessTree['exited'] = new Promise((resolve) => {
    child.on('error', () => {
      if (child.pid === undefined || windows) resolve({ code: PROGRAM_MISSING, signal: null });
    });
    child.once('close', (code, signal) => resolve({ code, signal }));
    child.once('exit', (code, signal) => {
      kill();
      // A daemon that left the tree may hold the pipes open for ever.
      const drained = setTimeout(() => {
        for (const stream of [child.stdout, child.stderr]) stream?.destroy();
        resolve({ code, signal });
      }, DRAIN_MS);
      child.once('close', () => clearTimeout(drained));
    });
  });
  return {
    child,
    exited,
    async end() {
      kill();
      await exited;
    },
  };
}

function isRunning(child: ChildProcess): child is ChildProcess & { pid: number } {
  return child.pid !== undefined && child.exitCode === null && child.signalCode === null;
}

function holdLifeline(child: ChildProcess): () => void {
  const lifeline = child.stdio[3] as Duplex | undefined;
  lifeline?.on('error', () => {}).resume();
  // If the program killed its watcher, nothing else would end it.
  lifeline?.once('close', () => {
    // The group may have ended before we are told.
    if (isRunning(child)) attempt(() => process.kill(-child.pid, 'SIGKILL'));
  });
  return () => lifeline?.end();
}

function killWindowsTree(child: ChildProcess): void {
  if (!isRunning(child)) return;
  spawn('taskkill', ['/pid', String(child.pid), '/t', '/f'], { stdio: 'ignore', windowsHide: true }).on(
    'error',
    () => child.kill(),
  );
}
