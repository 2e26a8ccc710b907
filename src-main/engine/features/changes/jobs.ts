// All that is done with file versions and copies. It runs on a thread of its own, so inputs and results are plain data.
import type { ParsedInput } from '../../../protocol/api';
import { realPath } from '../../../workspace/paths';
import { readContent } from '../../../workspace/versions/contents';
import { stepsOf } from '../../../workspace/versions/steps';
import { VersionStore } from '../../../workspace/versions/store';
import type { Jobs, ThreadParts } from '../../threads';
import { planLeftovers, unmergedOf } from '../own-copies/leftovers';
import type { Chat, UndoOrder } from './chat-changes';
import { compareFiles } from './compare';
import { type CopyOrder, describeCopies, makeCopies, restoreCopies } from './copies';
import { listChanges, settle, undoneIn } from './list';
import { momentOf } from './moment';
import { plan } from './plan';
import { ownChanges } from './record';
import { restore } from './restore';
import { sweep, trimCheckCopies } from './sweep';

/** Nobody is at work on a run that `is_over`. */
type Run = { run_id: string; is_over: boolean };

const forAgents = () => import('./chat-changes');

/** Each job has the store open for as long as it runs. */
export function jobs({ home, journal }: ThreadParts) {
  const job =
    <Input, Output>(work: (store: VersionStore, input: Input) => Output | Promise<Output>) =>
    (input: Input): Promise<Output> =>
      VersionStore.use(home, (store) => work(store, input));

  return {
    list: job(async (store, { run_id, is_over }: Run) => {
      await settle(store, run_id, is_over);
      const changes = await listChanges(store, journal(), run_id);
      const unmerged = is_over && !changes.copy && (await unmergedOf(store, run_id));
      return unmerged ? { ...changes, unmerged } : changes;
    }),

    diff: job(async (store, input: ParsedInput<'changes.diff'>) =>
      (await import('./diff')).diffVersions(store, input),
    ),

    restore: job(async (store, request: ParsedInput<'changes.restore'>) => {
      await settle(store, request.run_id, true);
      await restoreCopies(store, journal(), request.run_id);
      const leftovers = request.action === 'apply' ? await planLeftovers(store, request.run_id) : [];
      return restore(store, request, await plan(store, journal(), request, leftovers));
    }),

    compare: job(async (store, { a, b }: { a: Run; b: Run }) => {
      for (const { run_id, is_over } of [a, b]) await settle(store, run_id, is_over);
      return compareFiles(store, journal(), a.run_id, b.run_id);
    }),

    /** A file's bytes as the run left them, in base64. Undefined if they are not kept, or more than `most`. */
    read: job(async (store, input: { run_id: string; workspace: string; path: string; most: number }) => {
      const { run_id, path, most } = input;
      const root = await realPath(input.workspace);
      const changed = ownChanges(store, run_id).findLast(
        (row) => row.step.folder === root && row.path === path && row.after,
      );
      const isListed =
        !changed && stepsOf(store, run_id).some(({ kind, pruned }) => kind === 'baseline' && !pruned);
      const moment = !isListed ? undefined : await momentOf(store, root, { run_id }).catch(() => undefined);
      const version = changed?.after ?? moment?.files.get(path);
      return version && version.size <= most
        ? readContent(store, version.hash)?.toString('base64')
        : undefined;
    }),

    listForAgent: job(async (store, chat: Chat) => (await forAgents()).listForAgent(store, journal(), chat)),
    diffOfChange: job(async (store, { chat, change }: { chat: Chat; change: number }) =>
      (await forAgents()).diffOfChange(store, chat, change),
    ),
    diffOfTasks: job(async (store, { run_id, task_ids }: { run_id: string; task_ids: string[] }) =>
      (await forAgents()).diffOfTasks(store, run_id, task_ids),
    ),
    undoForAgent: job(async (store, request: UndoOrder) =>
      (await forAgents()).undoForAgent(store, journal(), request),
    ),

    undone: job(undoneIn),
    describeCopies: job(describeCopies),
    makeCopies: job((store, { run_id, order }: { run_id: string; order: CopyOrder }) =>
      makeCopies(store, journal(), run_id, order),
    ),
    restoreCopies: job((store, runId: string) => restoreCopies(store, journal(), runId)),
    trimCheckCopies: () => VersionStore.use(home, (store) => trimCheckCopies(store, journal())),
    sweep: job((store, deleted: string[]) => sweep(store, journal(), deleted)),
  };
}

export type VersionJobs = Jobs<typeof jobs>;
