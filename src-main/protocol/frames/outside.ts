// Agents outside a team: how they are named and reached, and who may reach ours.
import { z } from 'zod';
import { Money } from '../events/money';
import { Message } from '../hiacp';
import type { Problem } from '../problem';

export const OUTSIDE_MAX = {
  requestBytes: 2 * 1024 * 1024,
  /** All that an A2A agent sends in answer to one request. */
  responseBytes: 64 * 1024 * 1024,
  cardBytes: 1024 * 1024,
  idChars: 200,
  /** The teams that one task may pass through. */
  hops: 8,
  /** What one stand-in's task may ask of the user. */
  turns: 100,
  partners: 32,
  /** These three are for each access key. */
  requestsPerMinute: 1200,
  openTasks: 32,
  listedTasks: 1000,
  connections: 512,
} as const;

export const A2aAddress = z.looseObject({
  /** The agent's address, or that of its card. */
  url: z.string().min(1),
  /** `${env:NAME}` or `${secret:NAME}`. */
  api_key: z.string().optional(),
  /** Another server that the card may send tasks, and the key, to. */
  endpoint: z.string().optional(),
});
export type A2aAddress = z.infer<typeof A2aAddress>;

/** Each caller's chats with an agent begin with this. */
export const CALLER_CHAT_PREFIX = 'a2a-';

/** Who started a run from outside its team. */
export const Visit = z.object({
  /** An access key's name, or a team's. */
  caller: z.string(),
  context_id: z.string(),
  message_id: z.string(),
  /** A mark for each agent that the task has reached from outside, this one last. */
  trail: z.array(z.string()),
  /** The caller's run, where that is one of the user's own. It puts this run's questions and approvals to the user. */
  from_run: z.string().optional(),
});
export type Visit = z.infer<typeof Visit>;

/** A task from outside, as the run that it begins. */
export const Arrived = z.object({
  run_id: z.string().regex(/^[\da-f]{12}$/),
  visit: Visit,
  body: Message.pick({ performative: true, content: true, content_type: true }),
});

/** How a task stands at the agent outside. It is the result of each of a stand-in's steps. */
export const Standing = z.object({
  state: z.enum([
    'working',
    'input_required',
    'auth_required',
    'completed',
    'failed',
    'rejected',
    'canceled',
  ]),
  task_id: z.string().optional(),
  context_id: z.string().optional(),
  /** Tells one question from the next. */
  mark: z.string().optional(),
  /** The question, or the reason. */
  says: z.string().optional(),
  result: z.unknown().optional(),
  /** The agent's x402 terms, unchecked, where the input that it needs is a payment. */
  payment_required: z.unknown().optional(),
  /** The transaction by which it says that it was paid. */
  transaction: z.string().optional(),
});
export type Standing = z.infer<typeof Standing>;

export const SEND_TASK = 'send_task';
export const PAY_TASK = 'pay_for_task';
/** The step in which a stand-in waits, and shows what the agent outside is writing. */
export const AWAIT_TASK = 'await_task';

/** What the engine tells a stand-in about its task's way out. */
export interface Route extends Pick<A2aAddress, 'url' | 'endpoint'> {
  /** `own`: another of the user's teams. `muster`: a published team, to which we have an access key. */
  kind: 'own' | 'muster' | 'foreign';
  /** The same for every attempt at this task, and for no other task. */
  message_id: string;
  /** Set where the user talks to the agent directly, so that it remembers the chat. */
  context_id?: string;
  trail: string[];
}

/** What a token is good for. `digest` is the body's SHA-256. */
export const Purpose = z.object({ method: z.string(), url: z.string(), digest: z.string() });
export type Purpose = z.infer<typeof Purpose>;

/** What an agent says of itself to those outside its team. */
export const Profile = z.object({
  name: z.string(),
  description: z.string(),
  skills: z.array(
    z.object({ id: z.string(), name: z.string(), description: z.string(), public: z.boolean() }),
  ),
  price: Money.optional(),
  payment_address: z.string().optional(),
  /** Set where the price must be paid with x402: the network on which. Empty if a card does not name it. */
  paid_on: z.string().optional(),
});
export type Profile = z.infer<typeof Profile>;

/** An A2A agent, as its card has it. */
export interface CardSummary extends Profile {
  /** The address as it was understood. */
  url: string;
  /** The other server at which it takes tasks, if it is another. */
  endpoint?: string;
  streaming: boolean;
  needs_key: boolean;
}

/** An agent of another of the user's teams, or of a partner. */
export interface DirectoryEntry extends Omit<Profile, 'skills'> {
  /** `ID@TEAM`. */
  address: string;
  id: string;
  team: string;
  public: boolean;
  capabilities: { name: string; description: string }[];
  /** Set for one of the user's own teams. */
  team_path?: string;
}

export const Listen = z.object({
  /** 0 takes a free one. */
  port: z.int().min(0).max(65_535).optional(),
  host: z.string().trim().min(1).max(255).optional(),
  /** The address at which others reach it, where a proxy stands in front. */
  url: z.string().trim().min(1).max(2000).optional(),
});
export type Listen = z.infer<typeof Listen>;

export interface AccessKey {
  key_id: string;
  name: string;
  created_at: number;
}

export interface Publication {
  /** Where this host serves the team, if it does. */
  url?: string;
  /** How the app publishes it at each start. */
  kept?: Listen;
  /** Why that failed. */
  problem?: Problem;
  keys: AccessKey[];
}
