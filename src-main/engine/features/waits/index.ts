import { waitOf } from '../../../domain/run/waits';
import type { Handlers } from '../../feature';

export const waitCommands: Handlers<'run.waiting'> = {
  async 'run.waiting'({ store, runtime, reading }, { except_chat }) {
    const runs = store.journal.unended().filter(({ chat_id }) => chat_id !== except_chat);
    const others = runs.filter(({ run_id }) => !runtime.owned(run_id));
    const read = others.length > 0 ? await reading.ask('waits', others) : undefined;
    return runs.flatMap(({ run_id, chat_id, team_path, team_name, prompt }) => {
      const state = runtime.owned(run_id)?.state;
      const wait = state ? waitOf(state) : read?.get(run_id);
      return wait ? [{ wait, run_id, chat_id, team_path, team_name, prompt }] : [];
    });
  },
};
