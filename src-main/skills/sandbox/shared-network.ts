// A loopback of their own for one run's sandboxed commands on Linux, so that a test reaches the server that an earlier
// command started. It leads nowhere else.
import { minimalEnvironment } from '../environment';
import { readLines } from '../output';
import { startTree } from '../process-tree';

const START_MS = 10_000;

export interface SharedNetwork {
  /** An idle process, which is in it. */
  pid: number;
  ended: Promise<unknown>;
  end(): Promise<void>;
}

/** The words that run a program in the network of that process. An ordinary user must enter its user namespace too. */
export const entering = (pid: number): string[] => [
  'nsenter',
  '--preserve-credentials',
  '--user',
  '--net',
  `--target=${pid}`,
  '--',
];

/** Undefined where this system does not let a sandbox enter one. */
export async function openSharedNetwork(): Promise<SharedNetwork | undefined> {
  const env = minimalEnvironment();
  const sandbox = ['--die-with-parent', '--ro-bind', '/', '/'];
  const idle = ['/bin/sh', '-c', 'echo $$; read -r line'];
  const holder = startTree('bwrap', ['--unshare-user', '--unshare-net', ...sandbox, ...idle], {
    env,
    stdin: 'pipe',
  });
  const timer = setTimeout(() => void holder.end(), START_MS);
  const pid = await new Promise<number>((resolve) => {
    readLines(holder.child.stdout, (line) => resolve(Number(line)));
    void holder.exited.then(() => resolve(0));
  });
  clearTimeout(timer);
  const [program = '', ...args] = [
    ...entering(pid),
    'bwrap',
    '--unshare-all',
    '--share-net',
    ...sandbox,
    '--proc',
    '/proc',
    'true',
  ];
  if (pid > 0 && (await startTree(program, args, { env, stdin: 'ignore' }).exited).code === 0)
    return { pid, ended: holder.exited, end: () => holder.end() };
  await holder.end();
  return undefined;
}
