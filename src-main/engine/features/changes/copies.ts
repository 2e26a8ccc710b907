// Gives a fork or a check its copies, in the data folder.
import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { toProblem } from '../../../domain/problem';
import { someOf } from '../../../domain/words/figures';
import type { JournalReader } from '../../../journal/reader';
import { inCopy, isWithin, realPath } from '../../../workspace/paths';
import { keepBaseline } from '../../../workspace/versions/capture';
import { copiesFolder, copyAround, markOfNewCopy, markOfWholeCopy } from '../../../workspace/versions/layout';
import { addChange, addStep, changesOf, stepsIn, stepsOf } from '../../../workspace/versions/steps';
import type { VersionStore } from '../../../workspace/versions/store';
import { type CopyPlan, planCopy, writeCopy } from './copy';
import { settle } from './list';
import { type Point, isBefore } from './moment';
import { type Folder, type Start, foldersOf, requireStart, startOf } from './record';
import { removeFolder } from './sweep';

export type Places = Pick<Start, 'workspace' | 'copied_from' | 'subteams'>;

export interface CopyOrder {
  places: Places;
  /** Without one, the files are taken as they are. */
  point?: Point;
  may_write: boolean;
}

/** A workspace inside another is copied with it. */
function outermost(folders: Folder[]): Folder[] {
  return folders.filter(
    (one) => !folders.some((other) => other !== one && isWithin(one.folder, other.folder)),
  );
}

/** Undefined where the team only reads, and a copy would be too large. */
async function planCopies(
  store: VersionStore,
  { places, point, may_write }: CopyOrder,
): Promise<CopyPlan[] | undefined> {
  if (point) await settle(store, point.run_id, false);
  try {
    const plans: CopyPlan[] = [];
    for (const folder of outermost(await foldersOf(places)))
      plans.push(await planCopy(store, folder, point, may_write));
    return plans;
  } catch (error) {
    if (may_write || toProblem(error).code !== 'too_large') throw error;
    return undefined;
  }
}

/** Which files a fork would start from, in words. */
export async function describeCopies(store: VersionStore, order: CopyOrder): Promise<string> {
  const plans = await planCopies(store, order);
  if (!plans)
    return 'The team only reads, and its workspace is large, so the fork reads the files as they are now.';
  if (!plans.some(({ isRecorded }) => isRecorded))
    return 'No versions of this run’s files are kept, so the fork works on its own copy of the files as they are now.';
  const inexact = plans.flatMap((plan) => plan.inexact);
  const but = inexact.length > 0 ? ` These were not kept, and are as they are now: ${someOf(inexact)}.` : '';
  return `The fork works on its own copy of the files as they were at this point.${but}`;
}

/** A fork takes over the changes before its point, and those of the earlier turns that worked in the same copy. */
function inherit(
  store: VersionStore,
  runId: string,
  point: Point,
  source: Folder,
  copy: string,
  isEarlier: (runId: string) => boolean,
): void {
  const earlier =
    source.folder === source.real
      ? []
      : stepsIn(store, source.folder).filter(({ run_id, kind }) =>
          run_id === point.run_id ? kind === 'inherited' : isEarlier(run_id),
        );
  const own = stepsOf(store, point.run_id)
    .filter(isBefore(point))
    .filter(({ folder }) => isWithin(folder, source.folder));
  const clones = new Map<number, number>();
  store.transaction(() => {
    for (const step of [...earlier, ...own]) {
      const kind = own.includes(step) ? 'step' : 'inherited';
      const id = addStep(store, inCopy(step.folder, source.folder, copy), kind, { ...step, run_id: runId });
      store.run('UPDATE steps SET first_generation = NULL, last_generation = NULL WHERE id = ?', id);
      clones.set(step.id, id);
    }
    for (const row of [...changesOf(store, earlier), ...changesOf(store, own)])
      addChange(store, clones.get(row.step.id) ?? 0, row, row);
  });
}

/** Gives the places that run `runId` works in. They are those of the order, where it gets no copy. */
export async function makeCopies(
  store: VersionStore,
  journal: JournalReader,
  runId: string,
  order: CopyOrder,
): Promise<Places> {
  const { places, point } = order;
  const plans = await planCopies(store, order);
  if (!plans) return places;
  const own = join(copiesFolder(store.dataFolder), runId);
  // The name stays, as tools take a project's name from it.
  const copies = plans.map((plan, at) => ({
    plan,
    copy: join(own, String(at + 1), basename(plan.real) || 'files'),
  }));
  try {
    await mkdir(own, { recursive: true, mode: 0o700 });
    await writeFile(markOfNewCopy(store.dataFolder, runId), '');
    const began = point ? requireStart(journal, point.run_id).at : 0;
    const isEarlier = (other: string): boolean => (startOf(journal, other)?.at ?? Infinity) < began;
    for (const { plan, copy } of copies) {
      await writeCopy(store, plan, copy);
      if (point) await store.exclusively(async () => inherit(store, runId, point, plan, copy, isEarlier));
      await keepBaseline(store, copy, runId);
    }
    await writeFile(markOfWholeCopy(store.dataFolder, runId), '');
  } catch (error) {
    await rm(own, { recursive: true, force: true });
    throw error;
  }
  const moved = async <T extends Partial<Places>>(place: T): Promise<T> => {
    if (!place.workspace) return place;
    const folder = await realPath(place.workspace);
    const workspace = copies.reduce(
      (path, { plan, copy }) => (isWithin(folder, plan.folder) ? inCopy(folder, plan.folder, copy) : path),
      folder,
    );
    return { ...place, workspace, copied_from: place.copied_from ?? place.workspace };
  };
  const subteams = places.subteams && (await Promise.all(places.subteams.map(moved)));
  return { ...(await moved(places)), ...(subteams && { subteams }) };
}

/** Makes a run's copies again if they are gone, as the run left them. */
export async function restoreCopies(
  store: VersionStore,
  journal: JournalReader,
  run_id: string,
): Promise<void> {
  const home = store.dataFolder;
  const start = requireStart(journal, run_id);
  const owner = start.copied_from && copyAround(home, start.workspace);
  if (!owner) return;
  const wereWhole = existsSync(markOfWholeCopy(home, owner));
  for (const { folder, real } of outermost(await foldersOf(start))) {
    if (copyAround(home, folder) !== owner || (wereWhole && existsSync(folder))) continue;
    await removeFolder(folder, home);
    await writeCopy(store, await planCopy(store, { folder, real }, { run_id }, true), folder);
  }
  await writeFile(markOfWholeCopy(home, owner), '');
}
