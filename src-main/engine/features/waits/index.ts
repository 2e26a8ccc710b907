import { waitOf } from '../../../domain/run/waits';
import type { Core } from '../../core';
import type { Feature } from '../../feature';
import type { jobs } from './jobs';

type Parts = Pick<Core, 'store' | 'runs' | 'threads'>;

/** Which runs wait for a person, and for what. */
export const waits = ({ store, runs, threads }: Parts): Feature<'run.waiting'> => ({
  commands: {
    async 'run.waiting'({ except_chat }) {
      const unended = store.journal.unended().filter(({ chat_id }) => chat_id !== except_chat);
      const others = unended.filter(({ run_id }) => !runs.owned(run_id));
      const read =
        others.length > 0
          ? await threads.shared<typeof jobs>('features/waits').ask('read', others)
          : undefined;
      return unended.flatMap(({ run_id, chat_id, team_path, team_name, prompt }) => {
        const state = runs.owned(run_id)?.state;
        const wait = state ? waitOf(state) : read?.get(run_id);
        return wait ? [{ wait, run_id, chat_id, team_path, team_name, prompt }] : [];
      });
    },
  },
});
