import { z } from 'zod';
import type { CitedPlace, IndexProgress, IndexReport } from '../views/search-index';
import { command, path, run_id, team_path } from './command';

export const SEARCH_INDEX_COMMANDS = {
  /**
   * Indexes all of the team's workspace, or of `workspace`, and rests while a run is at work. It stops this host's
   * update of any other folder. With `unasked`, no text goes to an embedding model off this machine.
   */
  'index.update': command({
    team_path,
    workspace: path.optional(),
    /** For this once. */
    trust: z.boolean().optional(),
    unasked: z.boolean().optional(),
  })<IndexReport>(),
  'index.progress': command({})<IndexProgress | null>(),
  /** What is indexed is kept. */
  'index.stop': command({})(),
  /** A place that a run's answer cites, as the file is now. `claim` is the sentence that cites it. */
  'index.cited': command({ run_id, path, place: z.string(), claim: z.string().max(10_000) })<CitedPlace>(),
};
