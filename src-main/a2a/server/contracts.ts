// What a listener needs of the engine.
import type { Api } from '../../protocol/api';
import type { RunStatus } from '../../protocol/events/events';
import type { Profile } from '../../protocol/frames/outside';
import type { Body } from '../../protocol/hiacp';
import type { Keyring, Origin } from '../keys';

export interface Caller {
  key_id: string;
  name: string;
  /** Set for another of the user's own teams. */
  origin?: Origin;
}

export interface Arrival {
  body: Body;
  message_id: string;
  context_id: string;
  /** Set by a caller that is Muster, which repeats a message's id only when it repeats the message. */
  trail?: string[];
}

/** A task that must be paid for, as its caller may know it. */
export interface Sale {
  /** x402's word for how the payment stands. */
  stage: 'required' | 'rejected' | 'verified' | 'completed' | 'failed';
  says: string;
  /** Set until the task has a run. */
  quote?: { chat_id: string; context_id: string; at: number };
  cancelled?: boolean;
  /** x402's `PaymentRequired`. */
  required?: object;
  /** x402's `SettleResponse`. */
  receipt?: { success: boolean; transaction: string; network: string; payer?: string; errorReason?: string };
}

/** Each takes a task's id. Only `find` may be given one that is not known to be the caller's. */
export interface Sales {
  find(id: string): Sale | undefined;
  /** Verifies the caller's payment. Once the task has one, any other is ignored. */
  pay(id: string, payload: unknown): Promise<void>;
  /** Starts the task's run, if it is paid for and has none. */
  begin(id: string): Promise<void>;
  /** The caller will not pay. What is settled already stays so. */
  end(id: string, how: 'rejected' | 'cancelled'): Promise<void>;
}

/** One agent, as one caller may use it. A task is a run, and has its id. */
export interface CallerTasks {
  start(arrival: Arrival): Promise<string>;
  /** Whether a chat is this caller's with this agent. */
  owns(chatId: string): boolean;
  /** Latest first. `code` is that of the run's error. */
  tasks(contextId?: string): { run_id: string; status: RunStatus; code: string | null; at: number }[];
  resume(runId: string): Promise<void>;
  sales: Sales;
}

export interface Offer {
  profile: Profile;
  tasksOf(caller: Caller): CallerTasks;
}

export interface ListenerOptions {
  api: Api;
  keyring: Keyring;
  /** It serves the user's own teams, and shows nothing to anyone else. */
  inner: boolean;
  /** The agent at `/agents/NAME`, or with no name the one at the root. */
  offer(name?: string): Promise<Offer | undefined>;
}
