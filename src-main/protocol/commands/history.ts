import { z } from 'zod';
import type { RunSummary } from '../events/events';
import { MAX } from '../limits';
import { type Deletion, type RepairReport, RunChoice, type StorageInfo } from '../views/storage';
import {
  DetailQuery,
  type Diagnosis,
  type Excerpt,
  ExcerptQuery,
  type Hits,
  type RowDetail,
  type RowWindow,
  RowsQuery,
  SearchTextQuery,
} from '../views/trace';
import { TRACE_FORMATS } from '../views/trace-format';
import { command, run_id } from './command';

/** Stored runs: searching, exporting, importing and deleting them. */
export const HISTORY_COMMANDS = {
  /** These five are answered off the main thread. */
  'trace.rows': command(RowsQuery.shape)<RowWindow>(),
  'trace.excerpt': command(ExcerptQuery.shape)<Excerpt>(),
  'trace.detail': command(DetailQuery.shape)<RowDetail>(),
  'trace.diagnose': command({ run_id })<Diagnosis>(),
  'trace.search': command(SearchTextQuery.shape)<Hits>(),

  /** Deletes all of the chosen runs, or none if one is going on. Answers once their space is back on the disk. */
  'run.delete': command({ which: RunChoice })<Deletion>(),
  'storage.info': command({})<StorageInfo>(),
  /** Checks the journal, and rebuilds a damaged one. This host's runs are interrupted, and its open team is let go. */
  'journal.repair': command({})<RepairReport>(),
  /** A run as it stands now. `content` is for OTLP. `trace-file.ts` has the client's side of these five. */
  'export.begin': command({ run_id, format: z.enum(TRACE_FORMATS), content: z.boolean().optional() })<{
    job_id: string;
    file_name: string;
    /** Which secrets are taken out, if any. */
    note?: string;
  }>(),
  /** Null after the last piece. */
  'export.next': command({ job_id: z.string() })<string | null>(),
  'import.begin': command({})<{ job_id: string }>(),
  'import.add': command({ job_id: z.string(), text: z.string().max(MAX.tracePieceChars) })(),
  /** Stores the run under a new id, with an untrusted copy of its team. */
  'import.end': command({ job_id: z.string() })<RunSummary>(),
};
