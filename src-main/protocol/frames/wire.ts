// What crosses the network between a team and an agent that it did not start. See docs/reference/wire.md.
import { z } from 'zod';
import type { Message } from '../hiacp';
import { MAX } from '../limits';
import { Problem } from '../problem';
import { Agent } from '../team/team';
import type { Brief, EngineFrame } from './agent';
import type { AgentStatus } from './registry';

/** Version 1 differs only in model steps, so it serves an agent that records none. */
export const WIRE_VERSION = 2;
export const INVITATION_VERSION = 1;

/** Each end sends a beat this often. Silence is counted in beats, not in time, so a machine's sleep ends nothing. */
export const BEAT_MS = 1000;

export const SILENCE = {
  /** Another process with the same id may take the agent's place. */
  replaceable: 5,
  /** The link counts as cut. */
  late: 8,
  /** A backup may take the agent's tasks. The session is kept, however long the silence lasts. */
  offline: 40,
};

/** A CURVE key in Z85. */
export const Key = z.string().regex(/^[\da-zA-Z.\-:+=^!/*?&<>()[\]{}@%$#]{40}$/);
export const KeyPair = z.object({ publicKey: Key, secretKey: Key });
export type KeyPair = z.infer<typeof KeyPair>;

export const Port = z.int().min(1).max(65_535);
export const HostName = z.string().regex(/^[\w.:-]{1,253}$/, 'An address is a host name or an IP address.');

export const Invitation = z.object({
  host: HostName,
  port: Port,
  server_key: Key,
  /** Good for one thing only: to enrol a key of the agent's own, once. */
  secret_key: Key,
  agent_id: Agent.shape.id,
  team: z.string(),
  expires_at: z.number(),
});
export type Invitation = z.infer<typeof Invitation>;

const Line = z.string().max(200);
const Prose = z.string().max(MAX.descriptionChars);

/** What a team's file may learn from the config of an agent that the same user runs. */
export const OwnTraits = z.object(
  Agent.pick({ abilities: true, subscribes: true, reach: true, color: true, icon: true }).shape,
);

export const Profile = z.object({
  agent_id: Agent.shape.id,
  name: Line.optional(),
  description: Prose.optional(),
  skills: z
    .array(z.object({ name: Line, description: Prose }))
    .max(MAX.guestSkills)
    .default([]),
  /** Its model calls wait in line for these servers. The engine never calls them. */
  model: z
    .object({ servers: z.array(z.string().max(2000)).min(1).max(33), concurrency: z.int().min(1).max(256) })
    .optional(),
  traits: OwnTraits.optional(),
});
export type Profile = z.infer<typeof Profile>;

export const Hello = z.discriminatedUnion('role', [
  Profile.extend({ role: z.literal('agent') }),
  z.object({ role: z.literal('enrol'), public_key: Key, pass: z.string().regex(/^[\da-f]{64}$/) }),
  /** Another host on the same data folder, which passes commands and hears notices. */
  z.object({ role: z.literal('host') }),
  /** `muster chat` asks whom it has reached. */
  z.object({ role: z.literal('chat') }),
]);
export type Hello = z.infer<typeof Hello>;

export const Welcome = z.object({
  team: z.string(),
  /** These two are told only to the user's own key. */
  team_path: z.string().optional(),
  agent_id: z.string().optional(),
});
export type Welcome = z.infer<typeof Welcome>;

const Count = z.int().nonnegative();

export const Packet = z.discriminatedUnion('type', [
  /** `hello` is checked once its version is known to be this one. */
  z.object({ type: z.literal('hello'), version: z.int(), hello: z.unknown() }),
  z.object({ type: z.literal('welcome'), welcome: Welcome }),
  z.object({ type: z.literal('data'), seq: Count, frame: z.unknown() }),
  z.object({ type: z.literal('beat'), sent: Count, received: Count, resend: z.boolean().optional() }),
  /** The session is over. If the problem is `retryable`, the agent begins a new one. */
  z.object({ type: z.literal('end'), problem: Problem }),
]);
export type Packet = z.infer<typeof Packet>;
export type PacketOf<Type extends Packet['type']> = Extract<Packet, { type: Type }>;

/** A remote agent brings its own model and skills, so nothing that could hold a secret is in its brief. */
export interface RemoteBrief extends Omit<Brief, 'model' | 'skills'> {
  /** The team's, for a remote agent that the same user runs on the same machine. */
  workspace?: string;
  /** The chat's attached files, for the same. */
  attachments?: string[];
  local_only?: Brief['skills']['setup']['local_only'];
}

export interface Presence {
  agent_id: string;
  name: string;
  status: AgentStatus;
  skills: string[];
}

export type RemoteFrame =
  | Extract<EngineFrame, { type: 'inbox' | 'drop' | 'result' }>
  | { type: 'task'; run_id: string; message: Message; brief: RemoteBrief }
  /** For the terminals of the user's own agents. */
  | ({ type: 'teammate' } & Presence);
