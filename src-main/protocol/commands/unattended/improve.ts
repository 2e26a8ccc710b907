import { z } from 'zod';
import type { Check } from '../../team/checks';
import { type Improvement, ImprovePlan } from '../../views/improvement';
import { command, team_path, ticket } from '../command';

/** Searching for a team that passes more of its checks, or costs less. */
export const IMPROVE_COMMANDS = {
  /** The team's latest search, and how many cases it has that expect something of the result. */
  'improve.get': command({ team_path })<{ cases: number; search: Improvement | null }>(),
  /** Answers at once. It goes on with a paused search, unless the team, its cases or the goal have changed. */
  'improve.start': command({ team_path, ...ImprovePlan.shape })(),
  'improve.stop': command({ team_path })(),
  /** Writes the result's changes to the team's file. */
  'improve.accept': command({ team_path })(),
  'improve.discard': command({ team_path })(),
  /** Has a model write cases like the team's. Nothing is saved: `check` and `rows` are for `check.add`. */
  'improve.draft': command({
    team_path,
    count: z.int().min(1).max(50),
    teacher: ImprovePlan.shape.teacher,
    ticket,
  })<{ check: Check; rows: Record<string, string>[]; model: string }>(),
};
