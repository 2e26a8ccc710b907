import { dirname, join, relative, resolve } from 'node:path';
import { byPath, fileChange, isListed, isSameVersion } from '../../../domain/files/versions';
import type { EventSource } from '../../../protocol/events/event-source';
import type { FileChange, FileComparison, FileVersion } from '../../../protocol/views/changes';
import { isWithin } from '../../../workspace/paths';
import { stepsOf } from '../../../workspace/versions/steps';
import type { VersionStore } from '../../../workspace/versions/store';
import { type Moment, momentOf } from './moment';
import { type Folder, foldersOf, hadEffects, requireStart } from './record';

/** A copy's files have the times of their originals, but less exactly. */
function isAlike(a: FileVersion | undefined, b: FileVersion | undefined): boolean {
  if (a?.kind === 'skipped' || b?.kind === 'skipped' || isSameVersion(a, b)) return true;
  if (a?.kind !== 'file' || b?.kind !== 'file' || (a.hash && b.hash)) return false;
  return a.mode === b.mode && a.size === b.size && Math.abs(a.mtime - b.mtime) < 1;
}

/** The workspaces as each run left them. A run that used no file counts as having left them as the other found them. */
export async function compareFiles(
  store: VersionStore,
  journal: EventSource,
  a: string,
  b: string,
): Promise<FileComparison> {
  const isRecorded = (runId: string): boolean => stepsOf(store, runId).length > 0;
  const [ofA, ofB] = [await foldersOf(requireStart(journal, a)), await foldersOf(requireStart(journal, b))];
  const unknown = [a, b].find((runId) => !isRecorded(runId) && hadEffects(journal, runId));
  if (unknown)
    return {
      files: [],
      note: `No versions of the files of run ${unknown} are kept, so they cannot be compared.`,
    };
  if (!isRecorded(a) && !isRecorded(b)) return { files: [] };
  const files: FileChange[] = [];
  for (const [at, left] of ofA.entries()) {
    const right = at === 0 ? ofB[0] : ofB.find(({ real }) => real === left.real);
    if (!right) continue;
    const atEnd = async (own: [string, string], other: [string, string]): Promise<Moment['files']> => {
      const [run_id, folder] = isRecorded(own[0]) ? own : other;
      return (await momentOf(store, folder, { run_id, finished: run_id === own[0] ? undefined : [] })).files;
    };
    const before = await atEnd([a, left.folder], [b, right.folder]);
    const after = await atEnd([b, right.folder], [a, left.folder]);
    const leadsAlike = (path: string): boolean => {
      const [one, other] = [before.get(path)?.target, after.get(path)?.target];
      return (
        one !== undefined && other !== undefined && leadOf(left, path, one) === leadOf(right, path, other)
      );
    };
    for (const path of new Set([...before.keys(), ...after.keys()])) {
      if (isAlike(before.get(path), after.get(path)) || leadsAlike(path)) continue;
      files.push(fileChange(left.real, path, before.get(path), after.get(path)));
    }
  }
  return { files: files.filter(isListed).sort(byPath) };
}

/** Where a link would lead in the real folder. */
function leadOf({ folder, real }: Folder, path: string, target: string): string {
  const whole = resolve(real, dirname(path), target);
  return isWithin(whole, folder) ? join(real, relative(folder, whole)) : whole;
}
