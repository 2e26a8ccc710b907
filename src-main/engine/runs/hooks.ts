import { RunState } from '../../domain/run/run-state';
import type { Task } from '../../domain/run/task';
import type { ModelSlots } from '../../models/slots';
import type { ParsedInput } from '../../protocol/api';
import type { Preview } from '../../protocol/events/approval';
import type { BodyOf, Worked } from '../../protocol/events/events';
import type { ModelInput, Step, StepOutcome } from '../../protocol/events/step';
import type { Authorization, CallInput, CallName, CallResults, FrameOf } from '../../protocol/frames/agent';
import type { Problem } from '../../protocol/problem';
import type { Agent } from '../../protocol/team/team';
import type { AgentInstance } from '../agents/instance';
import type { TeamPlace } from '../agents/team-place';
import type { AssignedTask } from './assigned-task';
import type { Run, RunObserver } from './run';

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

/** A skill call that asks to run. */
export interface SkillCall extends Pick<CallInput<'authorize'>, 'effect' | 'preview' | 'outbound'> {
  run: Run;
  task: Task;
  step: Step;
}

type Terms = Omit<Extract<Authorization, { run: true }>, 'run'>;

export type Start = BodyOf<'run_started'>;

/** What a feature can add to a run. Features are asked in the order in which they are listed. */
export interface RunHooks extends RunObserver {
  /** Further calls that agents can make. */
  calls?: Partial<CallHandlers<CallName>>;
  /** Tools that only wait for something, and so may be called again and again. */
  waitingTools?: string[];
  /** May refuse a new run, or give fields of its first event, such as another workspace. */
  beforeStart?(
    place: TeamPlace,
    request: ParsedInput<'run.start'> & { chat_id: string },
  ): Promise<Partial<Start> | void>;
  /** The same, at the last moment: every earlier turn of the chat that will end before `at` has ended. */
  atStart?(start: Start, at: number, request: ParsedInput<'run.start'>): Partial<Start> | void;
  beforeResume?(runId: string, start: Start): Promise<void>;
  /** Turns the names that the user allowed into exact names of skills. */
  resolveAllowList?(place: TeamPlace, names: string[]): Promise<string[]>;
  /** Why a task may not go to its agent, or to a model that is `hosted`. */
  refuseTask?(state: RunState, task: Task, hosted?: boolean): Problem | undefined;
  /** The outcome of a model call that need not be made, since an earlier run has made the same. */
  knownReply?(run: Run, task: Task, stepId: string, input: ModelInput): StepOutcome | undefined;
  /** What a person must approve of a skill call, in the place of the skill's own preview. */
  previewOf?(call: SkillCall): Preview | undefined;
  /** Why the call must not run, or that it needs no approval. Asked before a person is, and again after. */
  judge?(call: SkillCall): Problem | 'unasked' | undefined;
  /** What the call is held to, once it may run. */
  terms?(call: SkillCall, isUnasked: boolean): Terms;
  /** The name by which an allow-list covers a skill of this agent, if that is not the skill's own. */
  allowedAs?(agent: Agent, skill: string): string | undefined;
  /** Gives an id for a receiver that is not in the team. `unknown` is the error that says so. */
  findReceiver?(assigned: AssignedTask, name: string, unknown: unknown): Promise<string> | undefined;
  /** An agent has sent what a command printed. */
  takeOutput?(run: Run, instance: AgentInstance, frame: FrameOf<'output'>): void;
  /** Whether the user has been told this already, so that it is not recorded. */
  isOldWarning?(run: Run, problem: Problem): boolean;
  /** An agent's process has ended. */
  instanceLost?(instance: AgentInstance): void;
  /** This host is about to let go of a run that has not ended, and can still record events. */
  releasing?(run: Run): void;
  /** This host no longer has the run. */
  released?(run: Run): void;
}
