import { version } from '../../../../package.json';
import { eventWithoutNotes } from '../../../domain/features/memory/prompt';
import { fail } from '../../../domain/problem';
import { Database } from '../../../journal/database';
import { journalIn } from '../../../journal/folder';
import { storeImported } from '../../../journal/imports';
import { pagesOf } from '../../../journal/reader';
import type { EventOf, RunEvent, RunSummary } from '../../../protocol/events/events';
import { MAX } from '../../../protocol/limits';
import type { Team } from '../../../protocol/team/team';
import type { TraceFormat } from '../../../protocol/views/trace-format';
import { searchRun } from '../../../team-files/secrets/in-run';
import { WRITERS } from '../../../trace/export';
import type { Source } from '../../../trace/export/source';
import { type ReadTrace, TraceReader } from '../../../trace/import';
import { hasSecretName } from '../../../workspace/guards/secret-files';
import type { ThreadParts } from '../../threads';

interface Export extends Pick<Source, 'content'> {
  run: RunSummary;
  format: TraceFormat;
  secrets: string[];
}

type Place = Pick<EventOf<'run_started'>, 'chat_id' | 'team_path' | 'workspace'>;

/** One export or import, on a thread of its own. */
export function jobs({ home, journal }: ThreadParts) {
  const reading = new TraceReader();
  let writing: Iterator<string> | undefined;
  let read: ReadTrace | undefined;
  return {
    /** A run that is going on is exported as far as `run.last_seq`. Gives the labels of the secrets that it holds. */
    async beginExport({ run, format, content, secrets: known }: Export) {
      function* recorded(): Iterable<RunEvent> {
        for (const page of pagesOf(journal(), run)) yield* page;
      }
      const { secrets, clear } = await searchRun(recorded(), known, true, hasSecretName);
      function* events(): Iterable<RunEvent> {
        for (const event of recorded()) yield clear(eventWithoutNotes(event));
      }
      writing = WRITERS[format]({ run, version, content, events })[Symbol.iterator]();
      return { team_name: secrets.hideInText(run.team_name), labels: [...secrets.met.values()] };
    },

    nextPiece(): string | null {
      let piece = '';
      while (piece.length < MAX.tracePieceChars) {
        const next = writing?.next() ?? fail('internal', 'No export has begun.');
        if (next.done) break;
        piece += next.value;
      }
      return piece || null;
    },

    addPiece: (text: string): null => (reading.add(text), null),
    endReading: (): Team => (read = reading.end()).start.team,

    /** A fork's origin is dropped: it names a run and a chat of the machine that it came from. */
    store({ runId, place }: { runId: string; place: Place }): void {
      const { run_id, start, rest } = read ?? fail('internal', 'No trace has been read.');
      const database = Database.open(journalIn(home));
      try {
        storeImported(database, runId, { ...start, ...place, fork: undefined, imported: { run_id } }, rest);
      } finally {
        database.close();
      }
    },
  };
}
