import { freeBytes } from '../../journal/faults';
import { backupBytes, journalBytes, usingReserve } from '../../journal/folder';
import type { Handlers } from './context';

export const storageCommands: Handlers<'storage.info' | 'run.delete'> = {
  'storage.info': ({ home, store }) => ({
    home,
    runs: store.journal.count(),
    journal_bytes: journalBytes(home),
    backup_bytes: backupBytes(home),
    free_bytes: freeBytes(home),
  }),

  async 'run.delete'({ home, store, runtime, upkeep, reading }, { which }) {
    const before = journalBytes(home);
    const deleted = usingReserve(home, () => store.journal.delete(which));
    for (const runId of deleted) runtime.notices.runChanged(runId);
    runtime.notices.flush();
    await Promise.all([upkeep.perform('reclaim'), reading.ask('sweep', null)]);
    return { runs: deleted.length, freed_bytes: Math.max(0, before - journalBytes(home)) };
  },
};
