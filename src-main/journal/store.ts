import { keepPrivate } from '../disk/private-folder';
import { fail, toProblem } from '../domain/problem';
import { Batches } from './features/batches';
import { Callers } from './features/callers';
import { Chats } from './features/chats';
import { Scores } from './features/scores';
import { Searches } from './features/searches';
import { Claims } from './claims';
import { Database } from './database';
import { guarded } from './faults';
import { Feed } from './feed';
import { journalIn, lockFolder, provide, requireJournalIfMade, usingReserve } from './folder';
import { HostCommands } from './host-commands';
import { Journal } from './journal';
import { Ledger } from './features/ledger';
import { Memory } from './features/memory';
import { Payments } from './features/payments';
import { Quotes } from './features/quotes';
import { Preferences } from './preferences';
import { Firings } from './features/firings';
import { TriggerStates } from './features/trigger-states';

/** The classes in `features`, each under its name in the store. */
const featureTables = (database: Database, claims: Claims) => ({
  callers: new Callers(database),
  ledger: new Ledger(database),
  payments: new Payments(database),
  quotes: new Quotes(database),
  memory: new Memory(database),
  chats: new Chats(database),
  triggers: new TriggerStates(database),
  firings: new Firings(database, claims),
  batches: new Batches(database, claims),
  scores: new Scores(database, claims),
  searches: new Searches(database, claims),
});

/** One host's handle on a data folder. */
export interface Store extends ReturnType<typeof featureTables> {
  journal: Journal;
  feed: Feed;
  preferences: Preferences;
  commands: HostCommands;
  claims: Pick<Claims, 'hostId' | 'isAlive'>;
  /** Changes whenever another host commits. */
  foreignVersion(): number;
  close(): void;
}

/** Makes the journal if there is none yet. One in an older format fails with `data_too_old`: upgrade it first. */
export function openStore(home: string): Store {
  try {
    keepPrivate(home);
  } catch (error) {
    fail('journal_failed', `The data folder ${home} cannot be made: ${toProblem(error).message}.`, {
      hint: 'Set MUSTER_HOME to a folder that you can write to.',
    });
  }
  return usingReserve(home, () => guarded(journalIn(home), () => open(home)));
}

function open(home: string): Store {
  const closers = [lockFolder(home, 'shared')];
  const close = (): void => closers.toReversed().forEach((closer) => closer());
  try {
    requireJournalIfMade(home);
    const database = Database.open(journalIn(home));
    closers.push(() => database.close());
    const claims = new Claims(home);
    const journal = new Journal(database, claims);
    closers.push(
      () => claims.release(),
      () => journal.close(),
    );
    provide(home);
    return {
      journal,
      feed: new Feed(database),
      preferences: new Preferences(database),
      commands: new HostCommands(claims),
      claims,
      ...featureTables(database, claims),
      foreignVersion: () => database.number('PRAGMA data_version'),
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}
