// All that is done with file versions and copies. It runs on a thread of its own, so inputs and results are plain data.
import type { JournalReader } from '../../../journal/reader';
import type { ParsedInput } from '../../../protocol/api';
import { realPath } from '../../../workspace/paths';
import { readContent } from '../../../workspace/versions/contents';
import { stepsOf } from '../../../workspace/versions/steps';
import { VersionStore } from '../../../workspace/versions/store';
import type { Jobs, ThreadParts } from '../../threads';
import { planLeftovers, unmergedOf } from '../own-copies/leftovers';
import type { Chat } from './chat-changes';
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

type Held = { store: VersionStore; journal: JournalReader };

const forAgents = () => import('./chat-changes');

const JOBS = {
  async list({ store, journal }: Held, { run_id, is_over }: Run) {
    await settle(store, run_id, is_over);
    const changes = await listChanges(store, journal, run_id);
    const unmerged = is_over && !changes.copy && (await unmergedOf(store, run_id));
    return unmerged ? { ...changes, unmerged } : changes;
  },

  diff: async ({ store }: Held, input: ParsedInput<'changes.diff'>) =>
    (await import('./diff')).diffVersions(store, input),

  async restore({ store, journal }: Held, request: ParsedInput<'changes.restore'>) {
    await settle(store, request.run_id, true);
    await restoreCopies(store, journal, request.run_id);
    const leftovers = request.action === 'apply' ? await planLeftovers(store, request.run_id) : [];
    return restore(store, request, await plan(store, journal, request, leftovers));
  },

  async compare({ store, journal }: Held, { a, b }: { a: Run; b: Run }) {
    for (const { run_id, is_over } of [a, b]) await settle(store, run_id, is_over);
    return compareFiles(store, journal, a.run_id, b.run_id);
  },

  /** A file's bytes as the run left them, in base64. Undefined if they are not kept, or more than `most`. */
  async read({ store }: Held, input: { run_id: string; workspace: string; path: string; most: number }) {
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

  listForAgent: async ({ store, journal }: Held, chat: Chat) =>
    (await forAgents()).listForAgent(store, journal, chat),
  diffOfChange: async ({ store }: Held, { chat, change }: { chat: Chat; change: number }) =>
    (await forAgents()).diffOfChange(store, chat, change),
  diffOfTasks: async ({ store }: Held, { run_id, task_ids }: { run_id: string; task_ids: string[] }) =>
    (await forAgents()).diffOfTasks(store, run_id, task_ids),
  undoForAgent: async (
    { store, journal }: Held,
    request: { chat: Chat; change: number; path?: string; dry_run: boolean },
  ) => (await forAgents()).undoForAgent(store, journal, request),
  undone: ({ store }: Held, runIds: string[]) => undoneIn(store, runIds),

  async describeCopies({ store }: Held, order: CopyOrder) {
    if (order.point) await settle(store, order.point.run_id, false);
    return describeCopies(store, order);
  },

  async makeCopies({ store, journal }: Held, { run_id, order }: { run_id: string; order: CopyOrder }) {
    if (order.point) await settle(store, order.point.run_id, false);
    return makeCopies(store, journal, run_id, order);
  },

  restoreCopies: ({ store, journal }: Held, runId: string) => restoreCopies(store, journal, runId),
  trimCheckCopies: ({ store, journal }: Held) => trimCheckCopies(store, journal),
  sweep: ({ store, journal }: Held, deleted: string[]) => sweep(store, journal, deleted),
};

type Table = {
  [Name in keyof typeof JOBS]: (typeof JOBS)[Name] extends (held: Held, ...input: infer Input) => infer Output
    ? (...input: Input) => Output
    : never;
};

/** Each job has the store open for as long as it runs. */
export function jobs({ home, journal }: ThreadParts): Table {
  const withStore = (job: (held: Held, input: never) => unknown) => (input: never) =>
    VersionStore.use<unknown>(home, (store) => job({ store, journal: journal() }, input));
  return Object.fromEntries(Object.entries(JOBS).map(([name, job]) => [name, withStore(job)])) as never;
}

export type VersionJobs = Jobs<typeof jobs>;
