import { z } from 'zod';
import {
  Check,
  CheckColumn,
  type CheckResult,
  MAX_TIMES,
  type CheckEntry,
  type Trial,
} from '../../team/checks';
import type { CaseTable, Comparison, Score } from '../../views/scores';
import { command, run_id, team_path } from '../command';

const checkId = z.string().min(1);
const CasesFile = z.object({ file_name: z.string().min(1).max(255), base64: z.base64() });

/** A team's checks. */
export const CHECK_COMMANDS = {
  'check.list': command({ team_path })<CheckEntry[]>(),
  /** A check that this completed run passes. Of a run that went `wrong`, only its request. Nothing is saved. */
  'check.draft': command({ run_id, wrong: z.boolean().optional() })<Check>(),
  /** What a table of cases holds. Nothing is saved. */
  'check.preview_cases': command(CasesFile.shape)<CaseTable>(),
  /** Saves a check that has no recording, and any table of cases beside it. `run_id` is the run that it quotes. */
  'check.add': command({ team_path, check: Check, cases: CasesFile.optional(), run_id: run_id.optional() })<{
    path: string;
  }>(),
  /** Saves a check beside the run's team, with the run as its recording. `unmet` is where that run fails it. */
  'check.create': command({ run_id, check: Check })<{ path: string; unmet: string[] }>(),
  /** `base` is the check as the editor read it. What its file has had changed since is kept, or is a `conflict`. */
  'check.change': command({ team_path, id: checkId, check: Check, base: Check.optional() })(),
  /** Makes a completed run the check's recording. */
  'check.record': command({ team_path, id: checkId, run_id })(),
  /** Moves its files to the data folder's `trash`. */
  'check.remove': command({ team_path, id: checkId })(),
  /**
   * Runs checks one at a time, and one model after another, so that a server loads each only once. It answers at once,
   * with a score's id for each column. It goes on with the same order, if this host is running
   * that, or it was interrupted.
   */
  'check.start': command({
    team_path,
    ids: z.array(checkId).max(1000),
    columns: z.array(CheckColumn).max(100),
    times: z.int().min(1).max(MAX_TIMES),
    allow: z.array(z.string()).optional(),
    /** `check.resume` may go on with it. */
    resumes: z.boolean().optional(),
  })<{ score_ids: number[]; /** They were not running before this command. */ began: boolean }>(),
  'check.resume': command({ team_path })(),
  /** Newest first. */
  'check.scores': command({ team_path })<Score[]>(),
  /** A score, with its trials from the `after`th on. */
  'check.score': command({ score_id: z.int(), after: z.int().nonnegative().default(0) })<
    Score & { trials: Trial[] }
  >(),
  'check.compare': command({ team_path, before: z.int(), after: z.int() })<Comparison>(),
  'check.stop': command({ team_path })(),
  /** What `check.start` has found, and whether this host is still at it. */
  'check.results': command({ team_path })<{ results: CheckResult[]; running: boolean }>(),
};
