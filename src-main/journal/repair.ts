import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { renameSync } from '../disk/held-files';
import { OWNER_ONLY, keepPrivate } from '../disk/private-folder';
import { parseJson } from '../domain/attempt';
import { fail, toProblem } from '../domain/problem';
import { RunState } from '../domain/run/run-state';
import { EventBody, type RunEvent, Via } from '../protocol/events/events';
import type { RepairReport } from '../protocol/views/storage';
import { finishClosing } from './closing';
import { Database, requireKnownFormat } from './database';
import { unreclaimed } from './deletion';
import { guarded, storageError } from './faults';
import { mendFeed } from './feed';
import { backupsIn, journalFiles, journalIn, lockFolder, wasMade } from './folder';
import { type EventRow, eventOf, insertEvents, insertRun } from './rows';
import { DamagedJournal } from './salvage';
import { MIGRATIONS, NEXT_CHANGE } from './schema';
import { backupOfFormat } from './upgrade';

/** Gives the events that end a run where it stands. */
export type EndRun = (state: RunState) => RunEvent[];

type Counts = Record<'whole' | 'cut' | 'lost', number>;

const EVENT_TYPES = new Set<string>(EventBody.options.map(({ shape }) => shape.type.value));

/** Folds a run's events up to the first that is missing or makes no sense. It asks no more of one than a view does. */
function soundPrefix(database: Database, run: number): RunState | undefined {
  const rows = database.all<EventRow>('SELECT seq, at, body FROM events WHERE run = ? ORDER BY seq', run);
  const events: RunEvent[] = [];
  let state: RunState | undefined;
  try {
    for (const row of rows) {
      const event = eventOf(database, row);
      if (row.seq !== events.length + 1 || !EVENT_TYPES.has(event.type)) break;
      if ('via' in event && !Via.safeParse(event.via).success) break;
      if (state) state.apply(event);
      else state = RunState.from([event]);
      events.push(event);
    }
    return state;
  } catch {
    // The event that failed may have been half applied.
    return events.length > 0 ? RunState.from(events) : undefined;
  }
}

/** A run's row follows from its events, all but its id. The first request has that, unless it is a copy. */
function relist(database: Database, id: number, { start, root }: RunState): void {
  const own = start.fork ? undefined : root?.request.conversation_id;
  const isFree = own !== undefined && !database.get('SELECT 1 FROM runs WHERE run_id = ?', own);
  insertRun(database, start, { id, run_id: isFree ? own : randomBytes(6).toString('hex') });
  database.run(`UPDATE runs SET change = ${NEXT_CHANGE} WHERE id = ?`, id);
}

/** A run that may have gone further than its events show is ended: resuming it could repeat a side effect. */
function mendRun(database: Database, id: number, outdated: boolean, endRun: EndRun): keyof Counts {
  const listed = database.get<{ last_seq: number }>('SELECT last_seq FROM runs WHERE id = ?', id);
  const state = soundPrefix(database, id);
  database.run('DELETE FROM events WHERE run = ? AND seq > ?', id, state?.lastSeq ?? 0);
  database.run('DELETE FROM feed WHERE run = ? AND seq > ?', id, state?.lastSeq ?? 0);
  if (!state) {
    database.run('DELETE FROM runs WHERE id = ?', id);
    return 'lost';
  }
  const whole = state.finished !== undefined || (!outdated && listed?.last_seq === state.lastSeq);
  if (!whole) insertEvents(database, id, endRun(state));
  if (!listed) relist(database, id, state);
  database.run(
    'UPDATE runs SET status = coalesce(?, status), ended_at = ?, last_seq = ?, owner = NULL WHERE id = ?',
    state.finished?.status ?? null,
    state.finished?.at ?? null,
    state.lastSeq,
    id,
  );
  for (const { approval_id } of state.openApprovals())
    database.run('INSERT OR IGNORE INTO approvals VALUES (?, ?, ?)', approval_id, id, state.start.at);
  return whole ? 'whole' : 'cut';
}

function rebuild(
  file: string,
  source: DamagedJournal | undefined,
  outdated: boolean,
  endRun: EndRun,
): { counts: Counts; allRead: boolean } {
  const database = Database.connect(file);
  try {
    database.exec('PRAGMA foreign_keys = OFF');
    database.migrate(source?.version);
    source?.copyInto(database);
    database.migrate();
    const counts: Counts = { whole: 0, cut: 0, lost: 0 };
    const garbled = database
      .all<{ key: string; value: string }>('SELECT * FROM settings')
      .filter(({ value }) => parseJson(value) === undefined);
    database.synced(() => {
      for (const { key } of garbled) database.run('DELETE FROM settings WHERE key = ?', key);
      for (const run of unreclaimed(database)) database.run('DELETE FROM events WHERE run = ?', run);
      const ids = "SELECT id FROM runs UNION SELECT run FROM events WHERE typeof(run) = 'integer'";
      for (const id of database.column<number>(ids)) counts[mendRun(database, id, outdated, endRun)] += 1;
      database.exec('DELETE FROM deleted_runs');
      database.run('DELETE FROM approvals WHERE run NOT IN (SELECT id FROM runs)');
      mendFeed(database);
    });
    database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    return { counts, allRead: counts.cut + counts.lost + garbled.length === 0 };
  } finally {
    database.close();
  }
}

function setAside(home: string): string | undefined {
  const files = journalFiles(home).filter((file) => existsSync(file));
  if (files.length === 0) return undefined;
  const folder = join(backupsIn(home), `damaged-${new Date().toISOString().replaceAll(':', '-')}`);
  mkdirSync(folder, { recursive: true, mode: OWNER_ONLY.folder });
  for (const file of files) renameSync(file, join(folder, basename(file)));
  return folder;
}

function openIfThere(file: string): DamagedJournal | undefined {
  const source = statSync(file, { throwIfNoEntry: false })?.size ? DamagedJournal.open(file) : undefined;
  if (source && source.version > 0) return source;
  source?.close();
  return undefined;
}

/** Builds a new journal as `draft`, from the present one or else from the latest backup. */
function salvage(home: string, draft: string, endRun: EndRun): RepairReport {
  const file = journalIn(home);
  const own = openIfThere(file);
  const backups = MIGRATIONS.map((_, version) => backupOfFormat(home, version));
  const backup = own ? undefined : backups.findLast((one) => existsSync(one));
  const source = own ?? (backup === undefined ? undefined : openIfThere(backup));
  try {
    requireKnownFormat(file, source?.version ?? 0);
    const { counts, allRead } = rebuild(draft, source, !own, endRun);
    if (allRead && own?.isIntact()) return { sound: true, whole: counts.whole };
    return { sound: false, ...counts, backup: source && backup };
  } finally {
    source?.close();
  }
}

/** Checks the journal, and if it is damaged, replaces it with all that can be read. For a worker thread. */
export async function repair(home: string, endRun: EndRun): Promise<RepairReport> {
  const file = journalIn(home);
  if (!existsSync(file) && !wasMade(home)) return { sound: true, whole: 0 };
  keepPrivate(home);
  const draft = join(home, 'journal.draft');
  const clear = (): void => ['', '-wal', '-shm'].forEach((ending) => rmSync(draft + ending, { force: true }));
  const unlock = guarded(file, () => lockFolder(home, 'alone'));
  try {
    clear();
    const report = salvage(home, draft, endRun);
    if (report.sound) return report;
    await finishClosing();
    const set_aside = setAside(home);
    renameSync(draft, file);
    return { ...report, set_aside };
  } catch (error) {
    if (toProblem(error).code !== 'disk_full') throw storageError(error, file);
    return fail('disk_full', `There is no room for a repaired copy of ${file}.`, {
      retryable: true,
      hint: 'It has not been changed. Free as much disk space as it takes up, and try again.',
    });
  } finally {
    await finishClosing();
    clear();
    unlock();
  }
}
