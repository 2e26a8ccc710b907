// The feed: all that passes between the user and the teams, across runs, in the order in which it was stored.
import { z } from 'zod';
import type { Approval, Decision } from './approval';
import type { Ending, RunEvent } from './events';
import { USER, isRequest, textOf } from './hiacp';
import { type Problem, describeProblem } from './problem';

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

/** What an event means to the user, if anything. */
export function feedItemOf(event: RunEvent): FeedItem | undefined {
  switch (event.type) {
    case 'run_started':
      return { type: 'message', role: 'user', content: event.prompt };
    case 'run_finished': {
      const { status, answer, error } = event;
      const content = answer ?? (error ? describeProblem(error) : '');
      const warnings = event.warnings?.map(({ code, message }) => ({ code, message })) ?? [];
      return {
        type: 'message',
        role: 'assistant',
        content,
        status,
        ...(warnings.length > 0 && { warnings }),
      };
    }
    case 'message': {
      const { message } = event;
      if (message.sender_id === USER && message.performative === 'INFORM')
        return { type: 'message', role: 'user', content: textOf(message) };
      if (message.receiver_id !== USER || !isRequest(message)) return undefined;
      const agent_id = message.sender_id;
      return { type: 'message', role: 'assistant', content: textOf(message), agent_id, status: 'question' };
    }
    case 'approval_requested':
      return { type: event.type, approval: event.approval };
    case 'approval_resolved':
      return { type: event.type, approval_id: event.approval_id, decision: event.decision };
    default:
      return undefined;
  }
}
