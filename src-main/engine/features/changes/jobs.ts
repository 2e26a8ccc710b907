// All that is done with file versions and copies. It runs on a thread of its own, so inputs and results are plain data.
import type { JournalReader } from '../../../journal/reader';
import type { ParsedInput } from '../../../protocol/api';
import { realPath } from '../../../workspace/paths';
import { readContent } from '../../../workspace/versions/contents';
import { stepsOf } from '../../../workspace/versions/steps';
import type { VersionStore } from '../../../workspace/versions/store';
import type { JobThread } from '../../job-thread';
import { compareFiles } from './compare';
import { type CopyOrder, describeCopies, makeCopies, restoreCopies } from './copies';
import { listChanges, settle, undoneIn } from './list';
import { momentOf } from './moment';
import { plan } from './plan';
import { ownChanges } from './record';
import { restore } from './restore';
import { sweep, trimCheckCopies } from './sweep';

export interface Versions {
  store: VersionStore;
  journal: JournalReader;
}

/** Nobody is at work on a run that `is_over`. */
type Run = { run_id: string; is_over: boolean };

export const JOBS = {
  async list({ store, journal }: Versions, { run_id, is_over }: Run) {
    await settle(store, run_id, is_over);
    return listChanges(store, journal, run_id);
  },

  diff: async ({ store }: Versions, input: ParsedInput<'changes.diff'>) =>
    (await import('./diff')).diffVersions(store, input),

  async restore({ store, journal }: Versions, request: ParsedInput<'changes.restore'>) {
    await settle(store, request.run_id, true);
    await restoreCopies(store, journal, request.run_id);
    return restore(store, request, await plan(store, journal, request));
  },

  async compare({ store, journal }: Versions, { a, b }: { a: Run; b: Run }) {
    for (const { run_id, is_over } of [a, b]) await settle(store, run_id, is_over);
    return compareFiles(store, journal, a.run_id, b.run_id);
  },

  /** A file's bytes as the run left them, in base64. Undefined if they are not kept, or more than `most`. */
  async read({ store }: Versions, input: { run_id: string; workspace: string; path: string; most: number }) {
    const { run_id, path, most } = input;
    const root = await realPath(input.workspace);
    const changed = ownChanges(store, run_id).findLast(
      (row) => row.step.folder === root && row.path === path && row.after,
    );
    const isListed =
      !changed && stepsOf(store, run_id).some(({ kind, pruned }) => kind === 'baseline' && !pruned);
    const moment = !isListed ? undefined : await momentOf(store, root, { run_id }).catch(() => undefined);
    const version = changed?.after ?? moment?.files.get(path);
    return version && version.size <= most ? readContent(store, version.hash)?.toString('base64') : undefined;
  },

  undone: ({ store }: Versions, runIds: string[]) => undoneIn(store, runIds),

  async describeCopies({ store }: Versions, order: CopyOrder) {
    if (order.point) await settle(store, order.point.run_id, false);
    return describeCopies(store, order);
  },

  async makeCopies({ store, journal }: Versions, { run_id, order }: { run_id: string; order: CopyOrder }) {
    if (order.point) await settle(store, order.point.run_id, false);
    return makeCopies(store, journal, run_id, order);
  },

  restoreCopies: ({ store, journal }: Versions, runId: string) => restoreCopies(store, journal, runId),
  trimCheckCopies: ({ store, journal }: Versions, _nothing: null) => trimCheckCopies(store, journal),
  sweep: ({ store, journal }: Versions, deleted: string[]) => sweep(store, journal, deleted),
};

export type VersionsThread = JobThread<typeof JOBS>;
