import { type ChildProcess, type ForkOptions, fork } from 'node:child_process';
import { withoutPrivateKeys } from '../domain/secrets/private-keys';

/**
 * Starts one of Muster's own entries, as plain Node and without the wallets' keys. `env` holds defaults, which the
 * user's own variables override. It gets a process group of its own, so that Ctrl-C in a terminal reaches the engine alone.
 */
export function forkEntry(entry: string, args: string[], options: ForkOptions): ChildProcess {
  return fork(entry, args, {
    ...options,
    // With an arena for each thread, glibc would keep much freed memory.
    env: {
      MALLOC_ARENA_MAX: '1',
      ...options.env,
      ...withoutPrivateKeys(process.env),
      ELECTRON_RUN_AS_NODE: '1',
    },
    detached: process.platform !== 'win32',
  });
}
