import { freeBytes } from '../../../journal/faults';
import { backupBytes, journalBytes, usingReserve } from '../../../journal/folder';
import { versionsBytes } from '../../../workspace/versions/layout';
import type { Core } from '../../core';
import { type Feature, type Handlers, withParts } from '../../feature';
import { Maintenance } from '../../maintenance';

interface Parts extends Pick<Core, 'home' | 'store' | 'notices'> {
  maintenance: Maintenance;
  features: Pick<Feature, 'runsDeleted' | 'afterRunsDeleted'>[];
}

const COMMANDS: Handlers<'storage.info' | 'run.delete', Parts> = {
  'storage.info': ({ home, store }) => ({
    home,
    runs: store.journal.count(),
    journal_bytes: journalBytes(home),
    versions_bytes: versionsBytes(home),
    backup_bytes: backupBytes(home),
    free_bytes: freeBytes(home),
  }),

  async 'run.delete'({ home, store, notices, maintenance, features }, { which }) {
    const before = journalBytes(home) + versionsBytes(home);
    const deleted = usingReserve(home, () => store.journal.delete(which));
    for (const runId of deleted) notices.runChanged(runId);
    notices.flush();
    const reclaimed = maintenance.perform('reclaim');
    const freed = await Promise.all([
      reclaimed,
      ...features.map((one) => one.runsDeleted?.(deleted, reclaimed)),
    ]);
    for (const feature of features) await feature.afterRunsDeleted?.();
    const outside = freed.reduce<number>((sum, bytes) => sum + (bytes ?? 0), 0);
    return {
      runs: deleted.length,
      freed_bytes: Math.max(0, before - journalBytes(home) - versionsBytes(home)) + outside,
    };
  },
};

/** The size of the data folder, and deleting runs. */
export const storage = (parts: Parts) => ({ commands: withParts(parts, COMMANDS) });
