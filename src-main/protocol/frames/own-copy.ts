// The copy of the workspace that a coder gets while others work beside it.
import { z } from 'zod';

/** The id and name of the step that gives a task its copy. */
export const OWN_COPY = 'own_copy';
export const MERGE = 'merge';

/** When the copy's changes go to the workspace, once the workspace's have come into the copy without a conflict. */
export const Landing = z.enum(['never', 'if_nothing_came', 'always']);
export type Landing = z.infer<typeof Landing>;

export const CONFLICT_MARKERS = {
  own: '<<<<<<< your change',
  between: '=======',
  other: '>>>>>>> the workspace',
};
/** Ends the name of the file that holds an agent's side of a conflict which markers cannot show. */
export const SET_ASIDE = '.merge-conflict';

export interface MergeResult {
  /** The files of the copy that the agent must put right. With any, nothing has gone to the workspace. */
  conflicts: string[];
  /** How many files others had changed, apart from ignored ones. */
  came: number;
  /** Set once the changes are in the workspace. */
  merged?: string[];
  /** What could not go there, in words. */
  left?: string[];
  /** The background commands that were running in the copy. */
  running?: number[];
}
