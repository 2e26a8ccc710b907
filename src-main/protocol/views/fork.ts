import type { Message } from '../hiacp';
import type { Problem } from '../problem';
import type { Agent } from '../team/team';

/** A call of a skill that changes something outside the run. */
export interface SideEffect {
  agent: string;
  skill: string;
  /** What it did, in a line. */
  title: string;
  /**
   * `reused`: it ended before the fork's point, and is not made again. `unfinished`: it was under way there.
   * `later`: it came after, so the fork may make it again.
   */
  place: 'reused' | 'unfinished' | 'later';
}

/** What a person should know before forking a run at some event. */
export interface ForkPreview {
  /** Where the fork goes on, in words. */
  point: string;
  /** The message there, where it is one that can be changed. */
  message?: Message;
  /** Whom it can be sent to. */
  agents: Agent[];
  reused: { calls: number; tokens: number };
  /** Which files it starts from, in words. */
  files: string;
  /** The fork undoes none of these outside its copy of the files. Those that it may repeat come first. */
  effects: SideEffect[];
  /** How many more there are than `effects` lists. */
  more_effects: number;
  /** What the team's current instructions, models and limits would change, in words. */
  changes: string[];
  /** The team's agents, edges or skills have changed too, which a fork never takes over. */
  reshaped: boolean;
  /** Why the team's file cannot be used just now. */
  team_problem?: Problem;
}

export const EFFECT_PLACES: Record<SideEffect['place'], string> = {
  later: 'Done after this point, and may be done again',
  unfinished: 'Under way at this point, and may be done again',
  reused: 'Done before this point, and not done again',
};
