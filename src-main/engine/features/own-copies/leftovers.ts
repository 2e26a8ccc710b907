// The copies of tasks that ended without a merge. They stay until their run is deleted, and the user can apply them.
import { join } from 'node:path';
import type { RunChanges } from '../../../protocol/views/changes';
import { taskCopiesFolder } from '../../../workspace/versions/layout';
import { namesIn } from '../../../workspace/versions/scan';
import type { VersionStore } from '../../../workspace/versions/store';
import type { Planned } from '../changes/plan';
import { standing } from '../changes/record';
import { Combiner } from './combine';
import { planned } from './merge';
import { type Files, TaskCopy } from './task-copy';

async function leftoversOf(store: VersionStore, runId: string): Promise<TaskCopy[]> {
  const names = namesIn(join(taskCopiesFolder(store.dataFolder), runId)).sort();
  return (await Promise.all(names.map((name) => TaskCopy.open(store, runId, name)))).flatMap(
    (copy) => copy ?? [],
  );
}

export async function unmergedOf(store: VersionStore, runId: string): Promise<RunChanges['unmerged']> {
  const all: string[][] = [];
  for (const copy of await leftoversOf(store, runId)) {
    const combiner = new Combiner(copy);
    all.push((await copy.unmerged()).filter((path) => !combiner.isOutput(path)));
  }
  const paths = [...new Set(all.flat())].sort();
  if (paths.length === 0) return undefined;
  const applied = new Set(standing(store, runId, 'apply').map(({ path }) => path));
  return { paths, can_apply: paths.some((path) => !applied.has(path)), applied: applied.size > 0 };
}

/** Merges them with the workspace as it is now. A file with a conflict is left. */
export async function planLeftovers(store: VersionStore, runId: string): Promise<Planned[]> {
  const plans = new Map<string, Planned>();
  const workspaces = new Map<string, Files>();
  for (const copy of await leftoversOf(store, runId)) {
    const { workspace, root } = copy;
    const found = workspaces.get(workspace) ?? (await copy.look(workspace));
    workspaces.set(workspace, found);
    const [own, combiner] = [await copy.look(root), new Combiner(copy)];
    const unresolved = combiner.unresolved(own);
    for (const path of copy.changedIn(own).filter((one) => !combiner.isOutput(one))) {
      const earlier = plans.get(join(workspace, path));
      if (earlier?.obstacle) continue;
      const other = earlier ? (earlier.wanted ?? undefined) : found.get(path);
      const { version, conflict } = await combiner.combine(path, own.get(path), other);
      const isClean = !conflict && !unresolved.includes(path);
      plans.set(join(workspace, path), {
        ...planned(copy, workspace, path, found.get(path), isClean ? version : own.get(path)),
        ...(!isClean && { obstacle: `It conflicts with another change. The agent's version is in ${root}.` }),
      });
    }
  }
  return [...plans.values()];
}
