import { Database } from '../../../journal/database';
import { damaged } from '../../../journal/faults';
import { journalIn } from '../../../journal/folder';
import type { ThreadParts } from '../../threads';

export const jobs = ({ home }: ThreadParts) => ({
  /** Has SQLite read every page, and take the lock for writing. Gives the number of runs. */
  checkJournal(): number {
    const database = Database.open(journalIn(home));
    try {
      const verdict = database.get<{ quick_check: string }>('PRAGMA quick_check(1)')?.quick_check;
      if (verdict !== 'ok') throw damaged(database.file, String(verdict));
      return (
        database.transaction(() => database.get<{ runs: number }>('SELECT count(*) AS runs FROM runs'))
          ?.runs ?? 0
      );
    } finally {
      database.close();
    }
  },
});
