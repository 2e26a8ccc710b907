import { z } from 'zod';
import { Effect, Preview } from '../events/approval';
import { CommandId, type CommandReport } from '../events/background';
import { Delta } from '../events/events';
import type { FoundTurn, PinnedMemory } from '../events/memory';
import type { Confinement, Mode } from '../events/mode';
import { Money } from '../events/money';
import { PlanSteps, Stage } from '../events/plan';
import { Outbound } from '../events/private-text';
import type { SeenFile } from '../events/seen';
import { type Step, StepInput, StepOutcome } from '../events/step';
import { type Tally, VoteRules } from '../events/vote';
import { Message } from '../hiacp';
import { MAX } from '../limits';
import type { Problem, Result } from '../problem';
import type { AcpProgram, AcpSession } from '../team/acp';
import type { ResolvedModel } from '../team/model';
import type { SkillSetup } from '../team/skill';
import type { Agent } from '../team/team';
import type { NamedDiff, PastChange, Undoing } from '../views/changes';
import { Purpose, type Route } from './outside';
import { Landing, type MergeResult } from './own-copy';
import { Capability, SearchQuery, type SearchResult } from './registry';
import type { EmbeddingModel } from '../views/search-index';

export const HEARTBEAT_MS = 2000;

/** What a new agent process is given over its private channel to the engine. */
export interface Ticket {
  endpoint: string;
  /** The process's routing id on the bus. It is secret, so nobody else can speak as this agent. */
  key: string;
  agent_id: string;
}

export interface SkillAccess {
  setup: SkillSetup;
  /** Skills and MCP servers that lack a secret. */
  unavailable: Record<string, Problem>;
  /** Values that an agent which runs by itself takes out of whatever a skill returns. */
  secrets: string[];
}

export interface Teammate {
  id: string;
  name: string;
  description: string;
  skills: string[];
  required?: boolean;
  share_context?: boolean;
  /** It only finds things out, or changes things or asks others, or has nothing but its model. */
  work: 'looks_up' | 'acts' | 'writes';
  /** Its work may go on to further agents. */
  involves_others?: boolean;
  /** It runs outside this team's engine. */
  outside?: boolean;
}

export interface ChatTurn {
  /** Empty for an attempt that gave no answer, where the same request was then sent again. */
  prompt: string;
  answer: string | null;
  /** A short record of what was done about it, and of how that ended. */
  work?: string;
}

/** What only an outside coding agent is given. */
export interface AcpBrief {
  /** With its secrets filled in. */
  program: AcpProgram;
  mode: Mode;
  /** Its latest in the chat, unless this task needs one of its own. */
  session?: AcpSession;
  /** The chat's turns since that session was last used. */
  missed: ChatTurn[];
  /** What the user has undone of earlier turns, in words. */
  undone: string[];
  has_cost_limit: boolean;
}

/** All that an agent needs to serve a task. It comes with each task, so the process holds nothing. */
export interface Brief {
  agent: Agent;
  model: ResolvedModel;
  acp?: AcpBrief;
  /** It is a coder's task, or was asked for by one, so its steps may work in a copy of the workspace. */
  may_copy?: boolean;
  skills: SkillAccess;
  delegates: Teammate[];
  handoffs: Teammate[];
  /** Topics that somebody else subscribes to. */
  topics: string[];
  /** The local date on which the run began, as YYYY-MM-DD. */
  started_on: string;
  /** The run was in the read-only mode when the task was handed out. */
  read_only?: boolean;
  /** Another agent takes over if it fails. */
  has_backup?: boolean;
  /** Its result will be the run's answer as it is, and a client reads that as it is written. */
  streams_answer?: boolean;
  /** The project's own instructions. */
  agents_md?: { path: string; text: string };
  /** For an agent with the `memory` ability, or with `read_only` for one that answers in its place. */
  memory?: PinnedMemory & { read_only?: boolean };
  /** The run's commands that were running in the background by then. */
  background?: { id: number; command: string }[];
  /** The paths in the workspace that other agents' skills had written in this run when the task was handed out. */
  written_by_others: string[];
  /** What this agent saw of the workspace's files in its earlier tasks of the chat. */
  seen_files?: SeenFile[];
  /** For a task that answers the user, the chat's earlier turns. For a teammate, its own tasks in those turns. */
  history: ChatTurn[];
  inbox: Message[];
  /** What was done on this task before the agent, or the app, was restarted. */
  steps: Step[];
}

export interface RequestStatus {
  found: boolean;
  timed_out: boolean;
  reply: Message | null;
}

/**
 * With no outcome, a person has just allowed the preview: it is to be made again, as the files may have changed.
 * `one_host` says that the call was allowed for its host alone, so that it must follow no redirect to another.
 * `local_only` says that the run holds such text. `network` is the process whose network its sandboxed commands share.
 */
export type Authorization =
  | { run: true; one_host?: boolean; local_only?: boolean; confined?: Confinement; network?: number }
  | { run: false; outcome?: StepOutcome };

const step_id = z.string().min(1);
const request_id = z.string().min(1);

/** A call's input is checked against its schema. `Answer` is a type alone, as a command's output is. */
function call<Shape extends z.ZodRawShape>(shape: Shape) {
  return <Answer = null>() => z.object(shape) as z.ZodObject<Shape> & { answer: Answer };
}

/** What an agent can ask of the engine while it serves a task. Each can be repeated safely after a restart. */
export const CALLS = {
  accept: call({})(),
  /** Ends the task. `inbox_read` lets the engine hold it back if the user has said more in the meantime. */
  reply: call({ message: Message, inbox_read: z.int().optional() })<'sent' | 'unread'>(),
  /** With `wait`, answers once the request has ended or timed out. */
  send: call({
    step_id,
    message: Message,
    handoff: z.boolean().optional(),
    timeout_seconds: z.number().positive().optional(),
    wait: z.boolean().optional(),
  })<RequestStatus>(),
  /** With `wait_seconds`, gives a pending request that long to end. */
  status: call({ request_id, wait_seconds: z.number().max(60).optional() })<RequestStatus>(),
  /** For a model step, answers once it has a slot. An outcome means that a guard answered in the step's place. */
  begin_step: call({ step_id, input: StepInput })<StepOutcome | { kind: 'slot'; server: string } | null>(),
  /** For a skill of one of the engine's own agents, gives the outcome as it was stored, if that hides a secret. */
  finish_step: call({ step_id, outcome: StepOutcome })<StepOutcome | null>(),
  /** Asks to run a skill's code. Answers once any person who must decide has done so. */
  authorize: call({
    step_id,
    effect: Effect,
    preview: Preview.optional(),
    outbound: Outbound.optional(),
    /** Its result will hold nothing of the user's. */
    reads_nothing: z.boolean().optional(),
  })<Authorization>(),
  /** Before a running skill is given a file's text. For a local-only one, answers why it may not be, if that is so. */
  read_private: call({ step_id, path: z.string(), local_only: z.boolean() })<string | null>(),
  /** Before a running skill starts a command in the background. It is `isolated` if its sandbox has a network of its own. */
  start_command: call({ step_id, command: z.string(), isolated: z.boolean() })<{
    id: number;
    network?: number;
  }>(),
  /** With `wait_seconds`, gives it that long to end. Otherwise it waits a moment for new output, if there is none. */
  read_command: call({
    id: CommandId,
    wait_seconds: z.number().min(0).max(MAX.commandWaitSeconds),
  })<CommandReport>(),
  stop_command: call({ id: CommandId })<CommandReport>(),
  /** The setup for a step that works in a coder's own copy. One that `changes` something may get the task its copy. */
  place_step: call({ step_id, changes: z.boolean() })<SkillSetup | null>(),
  needs_merge: call({ step_id })<boolean>(),
  merge_copy: call({ step_id, landing: Landing })<MergeResult>(),
  search: call(SearchQuery.shape)<SearchResult>(),
  /** The ids of the agents with these ids or display names, each once. */
  resolve: call({ names: z.array(z.string()) })<string[]>(),
  broadcast: call({ step_id, key: z.string(), topic: z.string().min(1), payload: z.unknown() })<string[]>(),
  start_helpers: call({ key: z.string(), count: z.int().positive() })<string[]>(),
  close_vote: call({ step_id, rules: VoteRules, request_ids: z.array(request_id) })<Tally>(),
  read_notes: call({})<Record<string, string>>(),
  write_note: call({ step_id, key: z.string().min(1).max(200), text: z.string() })(),
  set_plan: call({ step_id: step_id.optional(), steps: PlanSteps })(),
  set_stage: call({ stage: Stage })(),
  /** Both answer once any person who must decide has done so. `remember` gives the note's id. */
  remember: call({ step_id, text: z.string() })<string>(),
  forget: call({ step_id, id: z.string().max(100) })(),
  search_chats: call({ step_id, query: z.string().max(1000) })<FoundTurn[]>(),
  /** The model by which this task's agent searches documents. */
  embedding_model: call({})<EmbeddingModel | null>(),
  list_changes: call({})<PastChange[]>(),
  /** Of one change. Without it, of the work that the task reviews, or else of the whole run. */
  diff_changes: call({ change: z.int().positive().optional() })<NamedDiff[]>(),
  undo_change: call({
    step_id,
    change: z.int().positive(),
    path: z.string().optional(),
    dry_run: z.boolean(),
  })<Undoing>(),
  warn: call({ key: z.string(), code: z.string(), message: z.string() })(),
  /** The rest are for an agent that stands for one outside the team. */
  locate: call({})<Route>(),
  /** A token for one request, or the key where the other side knows no tokens. */
  credential: call(Purpose.shape)<string | null>(),
  /** Fails if the spending limit has no room for it. */
  agree_price: call({ price: Money, payment_address: z.string().optional() })(),
  record_debt: call({ reference: z.string() })(),
  /** Gives a signed x402 payment, if what is `required` is what was advertised, and the user allows it. */
  pay: call({
    step_id,
    reference: z.string(),
    required: z.unknown(),
    price: Money.optional(),
    payment_address: z.string().optional(),
  })<object>(),
  /** The task that was paid for has ended. The chain decides what became of the payment. */
  conclude_payment: call({ completed: z.boolean(), transaction: z.string().optional() })(),
  /** Puts to the user what the other team's run waits for, and answers once that run has the decision. */
  relay_approval: call({ step_id })(),
};

export type CallName = keyof typeof CALLS;
export type CallInput<Name extends CallName> = z.infer<(typeof CALLS)[Name]>;
export type CallResults = { [Name in CallName]: (typeof CALLS)[Name]['answer'] };

export const AgentFrame = z.discriminatedUnion('type', [
  z.object({ type: z.literal('heartbeat') }),
  /** The answer to `configure`. */
  z.object({
    type: z.literal('register'),
    revision: z.int(),
    agent_id: z.string(),
    address: z.string(),
    capabilities: z.array(Capability),
  }),
  z.object({
    type: z.literal('call'),
    id: z.int(),
    run_id: z.string(),
    task_id: z.string(),
    name: z.enum(Object.keys(CALLS) as [CallName]),
    input: z.unknown(),
  }),
  z.object({ type: z.literal('delta'), delta: Delta }),
  /** What a step's commands have printed. An `exit_code`, also a null one, ends its background command. */
  z.object({
    type: z.literal('output'),
    run_id: z.string(),
    task_id: z.string(),
    step_id,
    text: z.string(),
    is_last: z.boolean().optional(),
    exit_code: z.int().nullable().optional(),
  }),
  z.object({ type: z.literal('log'), level: z.enum(['debug', 'info', 'warn', 'error']), text: z.string() }),
]);
export type AgentFrame = z.infer<typeof AgentFrame>;
export type FrameOf<Type extends AgentFrame['type']> = Extract<AgentFrame, { type: Type }>;

export type EngineFrame =
  | { type: 'configure'; revision: number; agent: Agent; skills: SkillAccess }
  | { type: 'task'; run_id: string; message: Message; brief: Brief }
  /** A broadcast or a word from the user, for the task's next model call. */
  | { type: 'inbox'; run_id: string; task_id: string; message: Message }
  /** The task is no longer this agent's: it ended, was cancelled or went to another. */
  | { type: 'drop'; run_id: string; task_id: string }
  /** Ends the background command of that step. */
  | { type: 'stop_command'; run_id: string; task_id: string; step_id: string }
  /** The acknowledgement of a call, sent only once what the call did is in the journal. */
  | { type: 'result'; id: number; result: Result<unknown> };
