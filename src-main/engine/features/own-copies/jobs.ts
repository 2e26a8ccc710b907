// All that is done with tasks' own copies, on a thread of its own.
import { join } from 'node:path';
import pLimit from 'p-limit';
import { fail } from '../../../domain/problem';
import type { Landing } from '../../../protocol/frames/own-copy';
import { taskCopiesFolder } from '../../../workspace/versions/layout';
import { namesIn } from '../../../workspace/versions/scan';
import type { Author } from '../../../workspace/versions/steps';
import { VersionStore } from '../../../workspace/versions/store';
import type { ThreadParts } from '../../threads';
import { Merge } from './merge';
import { type CopyOrder, TaskCopy } from './task-copy';

export function jobs({ home }: ThreadParts) {
  // One at a time, so that each merge starts from the whole of the one before.
  const inTurn = pLimit(1);
  const withStore = <T>(job: (store: VersionStore) => Promise<T>): Promise<T> =>
    inTurn(() => VersionStore.use(home, job));

  return {
    /** Gives the copy's root, and makes the copy if need be. */
    ensure: (order: CopyOrder) =>
      withStore(
        async (store) =>
          ((await TaskCopy.open(store, order.run_id, order.name)) ?? (await TaskCopy.make(store, order)))
            .root,
      ),

    merge: ({ name, author, landing }: { name: string; author: Author; landing: Landing }) =>
      withStore(async (store) => {
        const copy = await TaskCopy.open(store, author.run_id, name);
        return new Merge(copy ?? fail('not_found', "The task's own copy has been deleted."), author).run(
          landing,
        );
      }),

    /** Deletes the copy of a task that has ended, unless it holds a change that the workspace lacks. */
    discard: ({ run_id, name }: { run_id: string; name: string }) =>
      withStore(async (store) => {
        if ((await (await TaskCopy.open(store, run_id, name))?.unmerged())?.length) return;
        await TaskCopy.remove(home, run_id, name);
      }),

    /** Gives the bytes that they held. */
    remove: (runIds: string[]) =>
      inTurn(async () => {
        let bytes = 0;
        for (const runId of runIds)
          for (const name of namesIn(join(taskCopiesFolder(home), runId)))
            bytes += await TaskCopy.remove(home, runId, name);
        return bytes;
      }),
  };
}
