import { z } from 'zod';
import {
  type Batch,
  BatchPlan,
  type BatchRow,
  BatchSource,
  RESULT_FORMATS,
  type SourcePreview,
} from '../../views/batch';
import { command, team_path } from '../command';

const batch_id = z.string().min(1).max(100);

/** A run of a team for each row of a file. */
export const BATCH_COMMANDS = {
  'batch.preview': command(BatchSource.shape)<SourcePreview>(),
  /**
   * Reads the rows, into a new batch or into the one that has this team, source and `out`. A row keeps its result
   * while what it asks of the team is the same. `dropped` counts the results that no row has any more, and `outdated`
   * those that the team made before it was changed.
   */
  'batch.open': command({ ...BatchPlan.shape, overwrite: z.boolean().optional() })<{
    batch: Batch;
    dropped: number;
    outdated: number;
  }>(),
  /** Runs the rows that have not ended, and answers at once. A batch that is running stays as it is. */
  'batch.run': command({
    batch_id,
    /** Only the rows up to this one. */
    first: z.int().positive().optional(),
    /** Ended rows to run again. `harmless` are the failed ones that changed nothing. */
    again: z.enum(['harmless', 'failed', 'all']).optional(),
    /** Rows under way at once. By default, enough to keep the model's servers busy. */
    parallel: z.int().min(1).max(256).optional(),
    allow: z.array(z.string()).optional(),
    /** Nobody will answer, so it stops once all that is left waits for a person. */
    unattended: z.boolean().optional(),
  })<Batch & { /** It was not running before this command. */ began: boolean }>(),
  /** The rows under way are finished first, unless `now`. */
  'batch.pause': command({ batch_id, now: z.boolean().optional() })(),
  /** Allows this call of a row's, and the like in every row while this host is open. */
  'batch.allow': command({ batch_id, approval_id: z.string() })(),
  /** Newest first. */
  'batch.list': command({ team_path })<Batch[]>(),
  'batch.get': command({ batch_id })<Batch>(),
  'batch.rows': command({
    batch_id,
    only: z.enum(['started', 'completed', 'failed']).optional(),
    offset: z.int().nonnegative().default(0),
    limit: z.int().min(1).max(500),
  })<BatchRow[]>(),
  /** Writes the results so far beside `out`, in this format, and gives the path. */
  'batch.save': command({ batch_id, format: z.enum(RESULT_FORMATS) })<string>(),
  /** With its runs. The files that it wrote stay. */
  'batch.remove': command({ batch_id })(),
};
