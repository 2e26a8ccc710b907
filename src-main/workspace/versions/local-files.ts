// The files that runs wrote while they held local-only text. A trigger adds each change of such a run, so none is missed.
import { join } from 'node:path';
import { Recorder } from './recorder';
import type { Place } from './scan';
import { VersionStore } from './store';

export function markRunAsLocal(dataFolder: string, runId: string): Promise<void> {
  return VersionStore.use(dataFolder, (store) =>
    store.exclusively(async () => {
      store.transaction(() => store.run('INSERT OR IGNORE INTO local_runs VALUES (?)', runId), {
        synced: true,
      });
    }),
  );
}

/** As absolute paths. What a command wrote is found first, if it was killed or is still running. */
export async function localFiles({ root, dataFolder }: Place, runId: string): Promise<string[]> {
  if (!VersionStore.exists(dataFolder)) return [];
  return VersionStore.use(dataFolder, (store) =>
    Recorder.exclusively(store, root, runId, async (recorder) => {
      const isLocal = (id: string): boolean =>
        store.get('SELECT 1 FROM local_runs WHERE run_id = ?', id) !== undefined;
      if (recorder.running.some(({ run_id }) => run_id !== runId && isLocal(run_id))) await recorder.look();
      const rows = store.all<{ folder: string; path: string }>('SELECT * FROM local_files');
      return rows.map(({ folder, path }) => join(folder, path));
    }),
  );
}
