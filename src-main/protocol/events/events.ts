import { z } from 'zod';
import { Visit } from '../frames/outside';
import { Message } from '../hiacp';
import { Problem } from '../problem';
import { AcpSession } from '../team/acp';
import { Subteam } from '../team/subteam';
import { Agent, EDGE_KINDS, Edge, ModelSettings, Team } from '../team/team';
import { Undone } from '../views/changes';
import { Approval, Decision, Effect } from './approval';
import { CommandEnd, CommandId } from './background';
import { Breakpoints, Fate, ForkOrigin, Pace } from './debug';
import { PinnedMemory } from './memory';
import { Mode } from './mode';
import { Charge, Payment } from './money';
import { PlanSteps } from './plan';
import { PrivateText, ResultOrigin } from './private-text';
import { FileView } from './seen';
import { ClientChat, StartedBy } from './started-by';
import { StepInput, StepOutcome } from './step';
import { Tally, VoteRules } from './vote';

/** The pattern that a message belongs to. Replies carry their request's. */
export const Via = z.enum(['user', ...EDGE_KINDS, 'revise', 'helper', 'vote', 'broadcast', 'question']);
export type Via = z.infer<typeof Via>;

export const Ending = z.enum(['completed', 'failed', 'cancelled']);
export type Ending = z.infer<typeof Ending>;

/** The seconds of working time that a run, and each of its open tasks, has used. */
export const Worked = z.object({ run: z.number(), tasks: z.record(z.string(), z.number()) });
export type Worked = z.infer<typeof Worked>;

/** The limits that a run can be given more of. */
export const RunLimit = z.enum(['max_rounds', 'max_tokens', 'max_cost', 'max_messages', 'max_seconds']);
export type RunLimit = z.infer<typeof RunLimit>;

/** What a limit has been raised to. Rounds are counted for each task, and the others for the whole run. */
export const Allowance = z.object({ limit: RunLimit, task_id: z.string().optional(), to: z.number() });
export type Allowance = z.infer<typeof Allowance>;

/** What later turns of the chat are told of a run. It is bounded, however long the run was. */
export const Work = z.object({
  /** Of the whole team. Empty for a run that only answered. */
  record: z.string(),
  /** The last tasks of each teammate, oldest first. */
  tasks: z.array(
    z.object({ agent_id: z.string(), prompt: z.string(), answer: z.string().nullable(), record: z.string() }),
  ),
  /** What each agent saw of the workspace's files, against which its later writes are checked. */
  seen: z.array(z.object({ agent_id: z.string(), views: z.array(FileView) })).optional(),
  /** The session that each outside coding agent goes on with. */
  sessions: z.array(z.object({ agent_id: z.string(), session: AcpSession })).optional(),
});
export type Work = z.infer<typeof Work>;

const step = { task_id: z.string(), step_id: z.string() };

const sending = {
  message: Message,
  via: Via,
  /** The task, and the step in it, on whose behalf a request or broadcast was sent. */
  task_id: z.string().optional(),
  step_id: z.string().optional(),
  timeout_seconds: z.number().optional(),
  /** The engine wrote this in the sender's name: a refusal by a rule, a relayed result, a pipeline's request. */
  by_engine: z.boolean().optional(),
};

function event<const Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.object({ type: z.literal(type), ...shape });
}

export const EventBody = z.discriminatedUnion('type', [
  /** Always first. It pins the team and the app's default model as they were. */
  event('run_started', {
    team: Team,
    team_path: z.string(),
    workspace: z.string(),
    /** Set where the workspace is a fork's or a check's copy: the real folder that it was made from. */
    copied_from: z.string().optional(),
    /** Set where the user chose the chat's folder: the team's own, which that takes the place of. */
    team_workspace: z.string().optional(),
    /** The mode that it begins in. Absent, it is `ask`. `RunState.mode` is the one in force. */
    mode: Mode.optional(),
    /** What the user had taken back of the chat's earlier turns. */
    undone: z.array(Undone).optional(),
    /** A workspace's `AGENTS.md` or `CLAUDE.md` as it was then, and the agents whose prompts have it. */
    agents_md: z
      .array(z.object({ path: z.string(), text: z.string(), agent_ids: z.array(z.string()) }))
      .optional(),
    /** Absent where no agent may use the team's memory. */
    memory: PinnedMemory.optional(),
    /** The teams that it uses as nodes. `team` has their agents and edges too. */
    subteams: z.array(Subteam).optional(),
    default_model: ModelSettings,
    chat_id: z.string(),
    prompt: z.string(),
    to: z.string(),
    /** The values of the team's inputs. The pinned team has them filled in. */
    inputs: z.record(z.string(), z.string()).optional(),
    fork: ForkOrigin.optional(),
    /** What it holds from the chat's earlier turns, or from the run that began it. */
    private_text: z.array(PrivateText).optional(),
    /** The MCP client that started the run, as it calls itself. */
    mcp_client: z.string().optional(),
    started_by: StartedBy.optional(),
    client_chat: ClientChat.optional(),
    /** Set where a caller outside the team began it. */
    visit: Visit.optional(),
    /** The run was read from a trace file, where it had this id. It is only a record: nothing may run from it. */
    imported: z.object({ run_id: z.string() }).optional(),
  }),
  /** A message as it was delivered. `by_hand` says that a person changed or wrote it in the debugger. */
  event('message', { ...sending, by_hand: Fate.optional() }),
  /** The debugger stopped a message on its way. It counts as sent only once a `message` event follows. */
  event('message_held', { ...sending, cause: z.enum(['breakpoint', 'pause', 'fork']) }),
  event('message_released', {
    message_id: z.string(),
    sender_id: z.string(),
    receiver_id: z.string(),
    fate: Fate,
    /** What goes on in the held message's place. */
    message: Message.optional(),
    /** What ends a request that was answered by hand or dropped. */
    reply: Message.optional(),
  }),
  event('mode_set', { mode: Mode }),
  event('breakpoints_set', { breakpoints: Breakpoints }),
  event('pace_set', { pace: Pace }),
  /** A fork's first event of its own. `changes` says in words how its team differs from that of run `run_id`. */
  event('run_forked', { run_id: z.string(), changes: z.array(z.string()) }),
  /** An agent's own part of a task is over, but its reply first goes through a backup, review or pipeline. */
  event('reply_held', { task_id: z.string(), reply: Message }),
  /** The asker stopped waiting. The request stays open, and its late reply can be collected. */
  event('request_timed_out', { task_id: z.string() }),
  /** A model call waits for a free slot on its server. */
  event('step_queued', step),
  event('step_started', { ...step, input: StepInput, replica: z.number().optional() }),
  /** From here on, a skill's code may have had its effect. */
  event('effect_started', { ...step, effect: Effect, origin: ResultOrigin.optional() }),
  /** A skill that is still running has read a file. */
  event('private_read', { ...step, text: PrivateText }),
  event('step_finished', {
    ...step,
    outcome: StepOutcome,
    /** A resumed run's clocks go on from the latest of these. */
    worked: Worked.optional(),
    /** What a model had written, or a command printed, when its call failed or was stopped. */
    text: z.string().optional(),
  }),
  /** The step has begun a command that may outlast it. */
  event('command_started', { ...step, id: CommandId, command: z.string() }),
  /** `text` is the last of its output. */
  event('command_ended', { ...step, id: CommandId, end: CommandEnd, text: z.string().optional() }),
  event('approval_requested', { approval: Approval }),
  event('approval_resolved', {
    approval_id: z.string(),
    decision: Decision,
    supplied: z.string().optional(),
  }),
  /** A helper, with its `parent` agent and the `key` of the step that asked for it, or an agent added in mid-run. */
  event('agent_joined', {
    agent: Agent,
    parent: z.string().optional(),
    key: z.string().optional(),
    /** It stands for an agent of another team, whom somebody asked by name. */
    outside: z.boolean().optional(),
  }),
  event('edges_added', { edges: z.array(Edge) }),
  event('agent_left', { agent_id: z.string() }),
  /** An agent's process ended while it had these tasks. */
  event('agent_died', { agent_id: z.string(), reason: z.string(), task_ids: z.array(z.string()) }),
  event('note_written', { ...step, agent_id: z.string(), key: z.string(), text: z.string() }),
  /** It takes the place of that agent's earlier plan. */
  event('plan_set', { ...step, step_id: z.string().optional(), agent_id: z.string(), steps: PlanSteps }),
  /** A note of the team's memory, which other runs see from their start on. */
  event('memory_changed', {
    ...step,
    agent_id: z.string(),
    change: z.enum(['added', 'removed']),
    id: z.string(),
    text: z.string(),
  }),
  event('vote_closed', { ...step, agent_id: z.string(), rules: VoteRules, tally: Tally }),
  /** A task is about to go to an agent that has a price. That much of the spending limit is held for it. */
  event('price_agreed', { task_id: z.string(), agent_id: z.string(), charge: Charge }),
  /** That agent has completed the task, which it knows as `reference`. */
  event('debt_recorded', {
    task_id: z.string(),
    agent_id: z.string(),
    charge: Charge,
    reference: z.string(),
  }),
  /** The payment for a task, which this run buys or sells, as it stands now. The ledger goes on after the run has ended. */
  event('payment_changed', { task_id: z.string(), agent_id: z.string(), charge: Payment }),
  /** Something the user should know, once for each `key`: a guard caught a loop, a review never passed. */
  event('warning', { agent_id: z.string(), task_id: z.string(), key: z.string(), problem: Problem }),
  /** No new work starts from here on. Open tasks stay open, for `limits_raised` or `run_stopping`. */
  event('limit_reached', { limit: RunLimit, problem: Problem }),
  event('limits_raised', { allowances: z.array(Allowance) }),
  /** The run's owner let go of it, to be resumed later. */
  event('run_paused', {}),
  event('run_resumed', {}),
  /** The run is being ended early. The cancellation of each open task follows. */
  event('run_stopping', { status: Ending, error: Problem }),
  event('run_finished', {
    status: Ending,
    answer: z.string().nullable(),
    error: Problem.nullable(),
    /** The warnings that stand against this result. Where it is absent, all of the run's do. */
    warnings: z.array(Problem).optional(),
    work: Work.optional(),
    /** For later turns, which are told of this one. */
    private_text: z.array(PrivateText).optional(),
    /** For later turns too, if it is not the one that the run began in. */
    mode: Mode.optional(),
  }),
]);
export type EventBody = z.infer<typeof EventBody>;
export type BodyOf<Type extends EventBody['type']> = Extract<EventBody, { type: Type }>;

/** `seq` counts from 1 within a run. `at` is in milliseconds since 1970. */
export type RunEvent = EventBody & { seq: number; at: number };
export type EventOf<Type extends EventBody['type']> = Extract<RunEvent, { type: Type }>;

export type RunStatus = Ending | 'running' | 'paused' | 'interrupted';

export interface RunSummary {
  run_id: string;
  chat_id: string;
  team_path: string;
  team_name: string;
  prompt: string;
  /** The agent that the user spoke to. */
  to: string;
  status: RunStatus;
  answer: string | null;
  error: Problem | null;
  started_at: number;
  ended_at: number | null;
  last_seq: number;
  forked_from?: ForkOrigin;
  mcp_client?: string;
  started_by?: StartedBy;
}

/** Text that a model is writing. It is live only; the whole reply is stored when its step finishes. */
export const Delta = z.object({
  run_id: z.string(),
  ...step,
  channel: z.enum(['text', 'thinking']),
  /** Where `text` goes in the step's stream. A call that starts again begins at 0. */
  offset: z.int().nonnegative(),
  text: z.string(),
});
export type Delta = z.infer<typeof Delta>;
