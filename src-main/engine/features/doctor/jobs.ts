import { Database } from '../../../journal/database';
import { damaged } from '../../../journal/faults';
import { journalIn } from '../../../journal/folder';
import type { ThreadParts } from '../../threads';

export const jobs = ({ home }: ThreadParts) => ({
  /** Has SQLite read every page, and take the lock for writing. Gives the number of runs. */
  checkJournal(): number {
    const database = Database.open(journalIn(home));
    try {
      const [verdict] = database.column<string>('PRAGMA quick_check(1)');
      if (verdict !== 'ok') throw damaged(database.file, String(verdict));
      return database.transaction(() => database.number('SELECT count(*) FROM runs'));
    } finally {
      database.close();
    }
  },
});
