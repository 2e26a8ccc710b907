// What follows from a command that writes for a long time, while other steps come and go.
import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../../domain/attempt';
import { Recorder } from './recorder';
import type { Place } from './scan';
import { type StepRow, changesOf, openSteps } from './steps';
import { VersionStore } from './store';

const isBackground = ({ open }: StepRow): boolean => open === 'background';

/** A program can set a file's time of change, but not this one. For a file that is gone, its folder has it. */
function touchedAt(path: string): number {
  return attempt(() => lstatSync(path).ctimeMs) ?? (dirname(path) === path ? 0 : touchedAt(dirname(path)));
}

/** When a command that is still running in the background last changed a file, or 0. `except` is a command line. */
export function lastChangeInBackground({ root, dataFolder }: Place, except: string): Promise<number> {
  return VersionStore.use(dataFolder, async (store) => {
    const others = (): StepRow[] =>
      openSteps(store, root).filter((step) => isBackground(step) && step.title !== except);
    if (others().length === 0) return 0;
    await Recorder.exclusively(store, root, '', (recorder) => recorder.look());
    return changesOf(store, others()).reduce(
      (last, { path }) => Math.max(last, touchedAt(join(root, path))),
      0,
    );
  });
}

/** The paths that later steps have changed, and this one has not. */
export function changedByLaterSteps(store: VersionStore, root: string, step: number): Set<string> {
  const rows = changesOf(
    store,
    store.all<StepRow>('SELECT * FROM steps WHERE id >= ? AND +folder = ?', step, root),
  );
  const paths = new Set(rows.map(({ path }) => path));
  for (const row of rows)
    if (row.step.id === step)
      for (let path = row.path; path !== '.'; path = dirname(path)) paths.delete(path);
  return paths;
}
