import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fail, toProblem } from '../protocol/problem';
import { Claims } from './claims';
import { CommandBox } from './command-box';
import { Database } from './database';
import { Journal } from './journal';
import { Preferences } from './preferences';

/** One host's handle on a data folder. */
export interface Store {
  journal: Journal;
  preferences: Preferences;
  commands: CommandBox;
  /** Changes whenever another host commits. */
  foreignVersion(): number;
  close(): void;
}

export function openStore(home: string): Store {
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
  } catch (error) {
    fail('journal_failed', `The data folder ${home} cannot be made: ${toProblem(error).message}.`, {
      hint: 'Set MUSTER_HOME to a folder that you can write to.',
    });
  }
  const database = Database.open(join(home, 'journal.sqlite'));
  const claims = new Claims(join(home, 'hosts'));
  return {
    journal: new Journal(database, claims),
    preferences: new Preferences(database),
    commands: new CommandBox(database, claims),
    foreignVersion: () => database.foreignVersion(),
    close() {
      claims.release();
      database.close();
    },
  };
}
