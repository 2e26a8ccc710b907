import { existsSync } from 'node:fs';

const POLL_MS = 500;
const NOT_WATCHED = /[\\/](node_modules|__pycache__|\.?venv|\.git)$/;

/**
 * Reports changes under folders that need not exist yet, until the result is called. A missing one is polled for:
 * chokidar would list its parent again at each change there, and the data folder changes with every commit.
 */
export async function watchFolders(folders: string[], changed: () => void): Promise<() => Promise<void>> {
  const { watch } = await import('chokidar');
  const missing = new Set(folders.filter((folder) => !existsSync(folder)));
  const present = folders.filter((folder) => !missing.has(folder));
  const watcher = watch(present, { ignoreInitial: true, depth: 6, ignored: NOT_WATCHED });
  // A folder that cannot be watched costs only the notice: each call looks at the files again anyway.
  watcher.on('all', changed).on('error', () => undefined);
  const poll = setInterval(() => {
    for (const folder of missing) {
      if (!existsSync(folder)) continue;
      missing.delete(folder);
      watcher.add(folder);
      changed();
    }
  }, POLL_MS).unref();
  return () => {
    clearInterval(poll);
    return watcher.close();
  };
}
