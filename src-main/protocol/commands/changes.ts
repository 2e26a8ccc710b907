import { z } from 'zod';
import {
  type FileComparison,
  type FileDiff,
  FileVersion,
  type Restoration,
  RestoreAction,
  type RunChanges,
} from '../views/changes';
import { command, path, run_id } from './command';

/** The files that runs changed. All are answered off the main thread. */
export const CHANGE_COMMANDS = {
  'changes.list': command({ run_id })<RunChanges>(),
  'changes.diff': command({
    path,
    before: FileVersion.nullable(),
    after: FileVersion.nullable(),
  })<FileDiff>(),
  /** A file that is not as the action expects it is left, and named. */
  'changes.restore': command({
    run_id,
    action: RestoreAction,
    /** Only these files, and what is in these folders. */
    paths: z.array(path).optional(),
    /** For `undo`: only this step of `changes.list`. */
    step: z.int().positive().optional(),
    dry_run: z.boolean().optional(),
  })<Restoration>(),
  'changes.compare': command({ a: run_id, b: run_id })<FileComparison>(),
};
