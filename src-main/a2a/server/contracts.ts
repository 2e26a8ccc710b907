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

/** One agent, as one caller may use it. A task is a run, and has its id. */
export interface CallerTasks {
  start(arrival: Arrival): Promise<string>;
  /** Whether a chat is this caller's with this agent. */
  owns(chatId: string): boolean;
  /** Latest first. `code` is that of the run's error. */
  tasks(contextId?: string): { run_id: string; status: RunStatus; code: string | null; at: number }[];
  resume(runId: string): Promise<void>;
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
