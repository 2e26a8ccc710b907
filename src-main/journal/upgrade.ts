import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { renameSync } from '../disk/held-files';
import { OWNER_ONLY, makePrivateFile } from '../disk/private-folder';
import { fail, toProblem } from '../domain/problem';
import { Database } from './database';
import { guarded } from './faults';
import { backupsIn, journalIn, lockFolder } from './folder';
import { MIGRATIONS } from './schema';

export const backupOfFormat = (home: string, version: number): string =>
  join(backupsIn(home), `journal-format-${version}.sqlite`);

/** A backup has its name only once it is whole. */
function backUp(database: Database, target: string): void {
  const partial = `${target}.partial`;
  rmSync(partial, { force: true });
  makePrivateFile(partial);
  try {
    database.exec('PRAGMA synchronous = FULL');
    database.run('VACUUM INTO ?', partial);
    renameSync(partial, target);
  } finally {
    rmSync(partial, { force: true });
  }
}

/** Brings an older journal to this format, once it has been copied. It takes long, so it is for a worker thread. */
export function upgrade(home: string): void {
  const file = journalIn(home);
  guarded(file, () => {
    const unlock = lockFolder(home, 'alone');
    let database: Database | undefined;
    try {
      database = Database.connect(file);
      const version = database.version();
      if (version === MIGRATIONS.length) return;
      mkdirSync(backupsIn(home), { recursive: true, mode: OWNER_ONLY.folder });
      backUp(database, backupOfFormat(home, version));
      database.migrate();
    } catch (error) {
      const cause = toProblem(error);
      if (cause.code !== 'disk_full') throw error;
      fail('disk_full', `There is no room to back up and upgrade ${file}.`, {
        retryable: true,
        hint: 'It has not been changed. Free as much disk space as it takes up, and try again.',
      });
    } finally {
      database?.close();
      unlock();
    }
  });
}
