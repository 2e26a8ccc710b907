// The feed: all that passes between the user and the teams, across runs, in the order in which it was stored.
import { z } from 'zod';
import type { Approval, Decision } from '../events/approval';
import type { Ending } from '../events/events';
import type { Problem } from '../problem';

export type Spoken =
  | { type: 'message'; role: 'user'; content: string }
  | {
      type: 'message';
      role: 'assistant';
      content: string;
      /** Absent for whoever the run's first message went to. */
      agent_id?: string;
      /** How the run ended, or that it waits for an answer to this. */
      status: Ending | 'question';
      /** What went wrong on the way, if anything did. */
      warnings?: Pick<Problem, 'code' | 'message'>[];
    };

export type FeedItem =
  | Spoken
  | { type: 'approval_requested'; approval: Approval }
  | { type: 'approval_resolved'; approval_id: string; decision: Decision };

export interface FeedPlace {
  /** Rises across all runs and hosts, and is never given out twice. */
  cursor: number;
  at: number;
  run_id: string;
  chat_id: string;
  team_path: string;
  team_name: string;
  /** The agent that the run's first message went to. */
  to: string;
}

export type FeedEntry<Item = FeedItem> = FeedPlace & Item;

/** Teams that are not trusted, and the runs of checks, are always left out. */
export const FeedScope = z.object({ team_path: z.string().optional(), chat_id: z.string().optional() });
export type FeedScope = z.infer<typeof FeedScope>;
