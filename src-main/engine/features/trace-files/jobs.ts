import { version } from '../../../../package.json';
import { fail } from '../../../domain/problem';
import { Database } from '../../../journal/database';
import { damaged } from '../../../journal/faults';
import { storeImported } from '../../../journal/imports';
import { JournalReader } from '../../../journal/reader';
import type { EventOf, RunEvent, RunSummary } from '../../../protocol/events/events';
import { MAX } from '../../../protocol/limits';
import type { Team } from '../../../protocol/team/team';
import type { TraceFormat } from '../../../protocol/views/trace-format';
import { searchRun } from '../../../team-files/secrets/in-run';
import { WRITERS } from '../../../trace/export';
import type { Source } from '../../../trace/export/source';
import { type ReadTrace, TraceReader } from '../../../trace/import';
import { hasSecretName } from '../../../workspace/guards/secret-files';

const EVENTS_PER_PAGE = 500;

interface Export extends Pick<Source, 'content'> {
  run: RunSummary;
  format: TraceFormat;
  secrets: string[];
}

type Home = Pick<EventOf<'run_started'>, 'chat_id' | 'team_path' | 'workspace'>;

/** What a clerk's thread can do. It has a connection of its own to the journal. */
export class Desk {
  private opened?: Database;
  private reader?: JournalReader;
  private writing?: Iterator<string>;
  private readonly reading = new TraceReader();
  private read?: ReadTrace;

  constructor(private readonly file: string) {}

  /** Has SQLite read every page, and take the lock for writing. */
  check(): { runs: number } {
    const { database } = this;
    const verdict = database.get<{ quick_check: string }>('PRAGMA quick_check(1)')?.quick_check;
    if (verdict !== 'ok') throw damaged(this.file, String(verdict));
    return (
      database.transaction(() => database.get<{ runs: number }>('SELECT count(*) AS runs FROM runs')) ?? {
        runs: 0,
      }
    );
  }

  /** A run that is going on is exported as far as `run.last_seq`. Gives the labels of the secrets that it holds. */
  async beginExport({
    run,
    format,
    content,
    secrets: known,
  }: Export): Promise<{ team_name: string; labels: string[] }> {
    const reader = (this.reader = new JournalReader(this.file));
    const stored = reader.run(run.run_id)?.id ?? 0;
    function* recorded(): Iterable<RunEvent> {
      for (let after = 0; after < run.last_seq; after += EVENTS_PER_PAGE) {
        const upTo = Math.min(after + EVENTS_PER_PAGE, run.last_seq);
        const page = reader.events(stored, after, upTo);
        if (page.length < upTo - after)
          fail('not_found', `Run ${run.run_id} was deleted, or lacks some events.`);
        yield* page;
      }
    }
    const { secrets, clear } = await searchRun(recorded(), known, true, hasSecretName);
    function* events(): Iterable<RunEvent> {
      for (const event of recorded()) yield clear(event);
    }
    this.writing = WRITERS[format]({ run, version, content, events })[Symbol.iterator]();
    return { team_name: secrets.hideInText(run.team_name), labels: [...secrets.met.values()] };
  }

  nextPiece(): string | null {
    let piece = '';
    while (piece.length < MAX.tracePieceChars) {
      const next = this.writing?.next();
      if (!next || next.done) break;
      piece += next.value;
    }
    return piece || null;
  }

  addPiece(text: string): null {
    this.reading.add(text);
    return null;
  }

  endReading(): Team {
    this.read = this.reading.end();
    return this.read.start.team;
  }

  /** A fork's origin is dropped: it names a run and a chat of the machine that it came from. */
  store(runId: string, home: Home): void {
    const { run_id, start, rest } = this.read ?? fail('internal', 'No trace has been read.');
    storeImported(this.database, runId, { ...start, ...home, fork: undefined, imported: { run_id } }, rest);
  }

  close(): void {
    this.reader?.close();
    this.opened?.close();
  }

  private get database(): Database {
    return (this.opened ??= Database.open(this.file));
  }
}
