import { freeBytes } from '../../../journal/faults';
import { backupBytes, journalBytes, usingReserve } from '../../../journal/folder';
import { versionsBytes } from '../../../workspace/versions/layout';
import type { Handlers } from '../../feature';

export const storageCommands: Handlers<'storage.info' | 'run.delete'> = {
  'storage.info': ({ home, store }) => ({
    home,
    runs: store.journal.count(),
    journal_bytes: journalBytes(home),
    versions_bytes: versionsBytes(home),
    backup_bytes: backupBytes(home),
    free_bytes: freeBytes(home),
  }),

  async 'run.delete'({ home, store, runtime, upkeep, reading, versions, outfitter }, { which }) {
    const before = journalBytes(home) + versionsBytes(home);
    const deleted = usingReserve(home, () => store.journal.delete(which));
    for (const runId of deleted) runtime.notices.runChanged(runId);
    runtime.notices.flush();
    await outfitter.attachments.sweep((chat_id) => store.journal.list({ chat_id, limit: 1 }).length > 0);
    await Promise.all([upkeep.perform('reclaim'), reading.ask('sweep', null)]);
    // After the journal, since on a full disk this needs the room that it gave back. A later deletion tries again.
    const copies = versionsBytes(home) > 0 ? await versions.ask('sweep', deleted).catch(() => 0) : 0;
    return {
      runs: deleted.length,
      freed_bytes: Math.max(0, before - journalBytes(home) - versionsBytes(home)) + copies,
    };
  },
};
