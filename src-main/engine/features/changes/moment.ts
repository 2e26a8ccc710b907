// A workspace as it stood at a point of a run.
import { posix } from 'node:path';
import { isSameVersion } from '../../../domain/files/versions';
import type { FileVersion } from '../../../protocol/views/changes';
import { isWithin, shownPath } from '../../../workspace/paths';
import { foldersAbove } from '../../../workspace/versions/capture';
import { entriesAt } from '../../../workspace/versions/history';
import { isScanned, scan } from '../../../workspace/versions/scan';
import { type ChangeRow, type StepRow, changesOf, stepsOf } from '../../../workspace/versions/steps';
import type { VersionStore } from '../../../workspace/versions/store';
import { netChanges } from './net';

export interface Point {
  run_id: string;
  /** The keys of the steps that had ended. Without it, all had. */
  finished?: string[];
  /** When it was, where that is before the run's end. */
  at?: number;
}

export interface Moment {
  files: Map<string, FileVersion>;
  /** Otherwise the run never listed the workspace, and files that it did not change are as they are now. */
  isRecorded: boolean;
}

export function isBefore({ finished }: Point): (step: StepRow) => boolean {
  const keys = finished && new Set(finished);
  return ({ kind, key }) => kind === 'step' && (keys?.has(key) ?? true);
}

/** The workspace after the last step that had ended, with what was written between then and the point. */
function recordedFiles(
  store: VersionStore,
  root: string,
  steps: StepRow[],
  point: Point,
): { files: Moment['files']; generation: number } | undefined {
  const own = steps.filter(
    ({ folder, pruned, first_generation }) => folder === root && !pruned && first_generation !== null,
  );
  const baseline = own.find(({ kind }) => kind === 'baseline');
  if (!baseline) return undefined;
  const generation = [baseline, ...own.filter(isBefore(point))].reduce(
    (most, step) => Math.max(most, step.last_generation ?? 0),
    0,
  );
  const files = entriesAt(store, root, generation);
  const next = own.find((step) => step.kind === 'step' && (step.first_generation ?? 0) > generation);
  if (!next || point.at === undefined) return { files, generation };
  for (const entry of entriesAt(store, root, next.first_generation ?? 0).values()) {
    const isClear = foldersAbove(entry.path).every(
      (above) => (files.get(above)?.kind ?? 'folder') === 'folder',
    );
    const isFile = entry.kind === 'file' && (files.get(entry.path)?.kind ?? 'file') === 'file';
    if (isFile && isClear && entry.ctime <= point.at) files.set(entry.path, entry);
  }
  return { files, generation };
}

/** `present` is the folder that stands in where nothing was recorded. */
export async function momentOf(
  store: VersionStore,
  root: string,
  point: Point | undefined,
  present = root,
): Promise<Moment> {
  const steps = point ? stepsOf(store, point.run_id).filter(({ folder }) => isWithin(folder, root)) : [];
  const recorded = point && recordedFiles(store, root, steps, point);
  const files: Moment['files'] =
    recorded?.files ??
    new Map(
      (await scan({ root: present, dataFolder: store.dataFolder })).map((entry) => [entry.path, entry]),
    );
  if (!point) return { files, isRecorded: false };

  const put = (path: string, version: FileVersion | null): unknown =>
    version ? files.set(path, version) : files.delete(path);
  // An inner team's workspace may lie within this one.
  const rooted = (row: ChangeRow): ChangeRow => ({
    ...row,
    path: posix.join(shownPath(row.step.folder, root), row.path),
  });
  const rows = changesOf(
    store,
    steps.filter(({ kind }) => kind === 'step'),
  ).map(rooted);
  const hadEnded = isBefore(point);
  const isListed = ({ step, path }: ChangeRow): boolean =>
    recorded !== undefined && step.folder === root && isScanned(path);
  // Steps run side by side, so the listing may have changes of some that had not ended.
  const unfinished = rows.filter(({ step }) => !hadEnded(step));
  const mayBeListed = (row: ChangeRow): boolean =>
    (row.step.first_generation ?? -1) < (recorded?.generation ?? 0);
  for (const row of unfinished.reverse()) {
    if (!isListed(row) || (mayBeListed(row) && isSameVersion(files.get(row.path), row.after)))
      put(row.path, row.before);
  }
  for (const net of netChanges(rows.filter(({ step }) => hadEnded(step)))) {
    if (!net.rows.every(isListed)) put(net.path, net.after);
  }
  return { files, isRecorded: recorded !== undefined };
}
