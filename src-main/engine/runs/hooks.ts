import { RunState } from '../../domain/run/run-state';
import type { Task } from '../../domain/run/task';
import type { ModelSlots } from '../../models/slots';
import type { ParsedInput } from '../../protocol/api';
import type { Preview } from '../../protocol/events/approval';
import type { BodyOf, RunEvent, Worked } from '../../protocol/events/events';
import { Outbound } from '../../protocol/events/private-text';
import type { Step } from '../../protocol/events/step';
import type { CallInput, CallName, CallResults, FrameOf } from '../../protocol/frames/agent';
import type { Problem } from '../../protocol/problem';
import type { AgentInstance } from '../agents/instance';
import type { TeamPlace } from '../agents/team-place';
import type { AssignedTask } from './assigned-task';
import { Run } from './run';

/** What the engine's other parts do for an agent's calls. */
export interface CallServices {
  slots: ModelSlots;
  hooks: RunHooks[];
  /** Whether the user has allowed this beforehand: by "allow always", or by the run's allow-list. */
  isAllowed(assigned: AssignedTask, skill: string, preview: Preview): boolean;
  readClock(assigned: AssignedTask): Worked | undefined;
}

/** Each records what it must before it first waits, so that an agent's calls take effect in the order sent. */
export type CallHandlers<Names extends CallName> = {
  [Name in Names]: (
    assigned: AssignedTask,
    input: CallInput<Name>,
    services: CallServices,
  ) => CallResults[Name] | Promise<CallResults[Name]>;
};

export type Start = BodyOf<'run_started'>;

/** What a feature can add to a run. Features are asked in the order in which they are listed. */
export interface RunHooks {
  /** Further calls that agents can make. */
  calls?: Partial<CallHandlers<CallName>>;
  /** May refuse a new run, or give fields of its first event, such as another workspace. */
  beforeStart?(
    place: TeamPlace,
    request: ParsedInput<'run.start'> & { chat_id: string },
  ): Promise<Partial<Start> | void>;
  /** The same, at the last moment: every earlier turn of the chat that will end before `at` has ended. */
  atStart?(start: Start, at: number): Partial<Start> | void;
  beforeResume?(runId: string, start: Start): Promise<void>;
  /** Turns the names that the user allowed into exact names of skills. */
  resolveAllowList?(place: TeamPlace, names: string[]): Promise<string[]>;
  /** Why a task may not go to its agent, or to a model that is `hosted`. */
  refuseTask?(state: RunState, task: Task, hosted?: boolean): Problem | undefined;
  /** What a person must approve before a skill sends text out. `own` is the skill's own preview. */
  previewOfSending?(
    assigned: AssignedTask,
    step: Step,
    outbound: Outbound,
    own?: Preview,
  ): Preview | undefined;
  /** Gives an id for a receiver that is not in the team. `unknown` is the error that says so. */
  findReceiver?(assigned: AssignedTask, name: string, unknown: unknown): Promise<string> | undefined;
  /** An agent has sent what a command printed. */
  takeOutput?(run: Run, instance: AgentInstance, frame: FrameOf<'output'>): void;
  outputOf?(run: Run, taskId: string, stepId: string): string | undefined;
  /** The process whose network the run's sandboxed commands share. */
  networkOf?(run: Run): number | undefined;
  committed?(run: Run, events: RunEvent[]): void;
  /** An agent's process has ended. */
  instanceLost?(instance: AgentInstance): void;
  /** This host no longer has the run. */
  released?(run: Run): void;
}
