import type { Breakpoint, Pace } from '../../protocol/events/debug';
import type { Allowance, EventOf, RunEvent, Worked } from '../../protocol/events/events';
import type { FileView } from '../../protocol/events/seen';
import type { ApprovalState } from '../../protocol/events/step';
import { type Message, USER } from '../../protocol/hiacp';
import type { Agent, Edge, EdgeKind } from '../../protocol/team/team';
import { append } from '../groups';
import { nameOf } from '../team/agents';
import { type StepEvent, isStepEvent, roleOf, subjectOf } from './meaning';
import { type Hold, type Task, applyToStep, openSteps, taskFrom } from './task';

/** A place in line for a model slot ends with the process that held it. */
function leaveQueues(task: Task): void {
  for (const step of task.steps.values()) step.queued = false;
}

/** What a feature keeps of a run. `apply` changes the value in place, and may find the state ahead of the event. */
export interface RunPart<Value> {
  initial(start: EventOf<'run_started'>): Value;
  apply(value: Value, event: RunEvent, state: RunState): void;
}

/** Gives the function that reads this part of any run. */
export function runPart<Value>(
  initial: RunPart<Value>['initial'],
  apply: RunPart<Value>['apply'],
): (state: RunState) => Value {
  const part = { initial, apply };
  return (state) => state.part(part);
}

/** The part that is all events of one type, oldest first. */
export function listOf<Type extends RunEvent['type']>(type: Type): (state: RunState) => EventOf<Type>[] {
  return runPart(
    (): EventOf<Type>[] => [],
    (list, event) => event.type === type && list.push(event as EventOf<Type>),
  );
}

/**
 * A run, folded from its events. The engine decides from it and every view draws from it, so they cannot
 * disagree. It changes in place, so that an event costs the same however long the run is.
 */
export class RunState {
  lastSeq = 1;
  root?: Task;
  readonly tasks = new Map<string, Task>();
  readonly openTasks = new Set<Task>();
  readonly messageIds = new Set<string>();
  /** Broadcasts and the user's mid-run messages, by receiver. */
  readonly inboxes = new Map<string, Message[]>();
  /** Everyone who ever took part, helpers too. */
  readonly agents = new Map<string, Agent>();
  readonly helpers = new Map<string, { parent: string; key?: string; left: boolean }>();
  /** The stand-ins that joined for agents of other teams. */
  readonly outsiders = new Set<string>();
  readonly approvals = new Map<string, ApprovalState>();
  /** By key, oldest first. */
  readonly warnings = new Map<string, EventOf<'warning'>>();
  /** The paths that each agent's skills have made or changed. */
  readonly written = new Map<string, Set<string>>();
  /** What each agent's steps saw of files, oldest first. */
  readonly views = new Map<string, { task: Task; seq: number; views: FileView[] }[]>();
  /** Every message that was ever held, by its id. */
  readonly holds = new Map<string, Hold>();
  /** Those that wait for a person, oldest first. */
  readonly openHolds = new Set<Hold>();
  /** Those that were released, and whose `message` event is still to come. */
  readonly dueHolds = new Set<Hold>();
  breakpoints: Breakpoint[] = [];
  pace: Pace = 'running';
  inputTokens = 0;
  outputTokens = 0;
  /** In dollars, of the calls whose model has a price. */
  cost = 0;
  worked?: Worked;
  /** The limit that the run has met, until it is given more. */
  limit?: EventOf<'limit_reached'>;
  /** Oldest first. */
  allowances: Allowance[] = [];
  stopping?: EventOf<'run_stopping'>;
  finished?: EventOf<'run_finished'>;
  private readonly edgesByAgent = new Map<string, Edge[]>();
  private readonly events: RunEvent[] = [];
  private readonly parts = new Map<RunPart<unknown>, unknown>();

  constructor(readonly start: EventOf<'run_started'>) {
    for (const agent of start.team.agents) this.agents.set(agent.id, agent);
    for (const edge of start.team.edges) append(this.edgesByAgent, edge.from, edge);
  }

  static from([first, ...rest]: RunEvent[]): RunState {
    if (first?.type !== 'run_started') throw new Error('A run must begin with a run_started event.');
    const state = new RunState(first);
    for (const event of rest) state.apply(event);
    return state;
  }

  edgesFrom(agentId: string, kind: EdgeKind): Edge[] {
    return this.edgesByAgent.get(agentId)?.filter((edge) => edge.kind === kind) ?? [];
  }

  nameOf(agentId: string): string {
    return agentId === USER ? 'the user' : nameOf(this.agents.get(agentId) ?? { id: agentId });
  }

  /** It is folded at the first call, and kept up from then on. */
  part<Value>(part: RunPart<Value>): Value {
    if (!this.parts.has(part)) {
      const value = part.initial(this.start);
      for (const event of this.events) part.apply(value, event, this);
      this.parts.set(part, value);
    }
    return this.parts.get(part) as Value;
  }

  /** The task that an event has opened, or else belongs to. */
  taskOf(event: RunEvent): Task | undefined {
    if (event.type === 'message' && roleOf(event.message) === 'opens')
      return this.tasks.get(event.message.message_id);
    const subject = subjectOf(event);
    if (!subject) return undefined;
    const [among, id] = subject;
    if (among === 'tasks') return this.tasks.get(id);
    if (among === 'approvals') return this.tasks.get(this.approvals.get(id)?.task_id ?? '');
    const hold = this.holds.get(id);
    return hold && this.taskOf(hold.held);
  }

  /** An imported run can end with tasks still open, and asks nothing of anyone. */
  openApprovals(): ApprovalState[] {
    if (this.finished) return [];
    return [...this.openTasks]
      .flatMap(openSteps)
      .flatMap(({ approval }) => (approval && !approval.decision ? [approval] : []));
  }

  openQuestions(): Task[] {
    if (this.finished) return [];
    return [...this.openTasks].filter((task) => task.agentId === USER);
  }

  /** Whether the debugger has the run waiting for a person. */
  isHalted(): boolean {
    return !this.stopping && !this.finished && (this.pace === 'paused' || this.openHolds.size > 0);
  }

  /** Whether the run has met a limit, and keeps its tasks open until it is given more. */
  isAtLimit(): boolean {
    return this.limit !== undefined && !this.stopping && !this.finished;
  }

  /** Whether the run was ended by a limit. A fork from its end can go on. */
  endedAtLimit(): boolean {
    return this.limit !== undefined && this.finished?.error?.code === 'limit_reached';
  }

  /** Whether a message with this id was sent, even if it was held or dropped on its way. */
  wasSent(messageId: string): boolean {
    return this.messageIds.has(messageId) || this.holds.has(messageId);
  }

  apply(event: RunEvent): void {
    this.lastSeq = event.seq;
    this.applyOwn(event);
    this.events.push(event);
    for (const [part, value] of this.parts) part.apply(value, event, this);
  }

  private applyOwn(event: RunEvent): void {
    if (isStepEvent(event)) return this.applyStep(event);
    switch (event.type) {
      case 'message':
        return this.applyMessage(event);
      case 'message_held':
        return this.applyHold(event);
      case 'message_released':
        return this.applyRelease(event);
      case 'breakpoints_set':
        this.breakpoints = event.breakpoints;
        return;
      case 'pace_set':
        this.pace = event.pace;
        return;
      case 'run_forked':
        return this.applyFork();
      case 'reply_held':
        this.task(event.task_id).held = event.reply;
        return;
      case 'request_timed_out':
        this.task(event.task_id).timedOut = true;
        return;
      case 'approval_requested': {
        const approval = { ...event.approval };
        this.approvals.set(approval.approval_id, approval);
        const step = this.task(approval.task_id).steps.get(approval.step_id);
        if (step) step.approval = approval;
        return;
      }
      case 'approval_resolved': {
        const approval = this.approvals.get(event.approval_id);
        if (approval) Object.assign(approval, { decision: event.decision, supplied: event.supplied });
        return;
      }
      case 'agent_joined':
        this.agents.set(event.agent.id, event.agent);
        if (event.outside) this.outsiders.add(event.agent.id);
        if (event.parent)
          this.helpers.set(event.agent.id, { parent: event.parent, key: event.key, left: false });
        return;
      case 'edges_added':
        for (const edge of event.edges) append(this.edgesByAgent, edge.from, edge);
        return;
      case 'agent_left': {
        const helper = this.helpers.get(event.agent_id);
        if (helper) helper.left = true;
        return;
      }
      case 'agent_died':
        for (const id of event.task_ids) {
          this.task(id).deaths += 1;
          leaveQueues(this.task(id));
        }
        return;
      case 'run_resumed':
        return this.openTasks.forEach(leaveQueues);
      case 'warning':
        this.warnings.set(event.key, event);
        return;
      case 'limit_reached':
        this.limit = event;
        return;
      case 'limits_raised':
        this.limit = undefined;
        this.allowances.push(...event.allowances);
        return;
      case 'run_stopping':
        this.stopping = event;
        return;
      case 'run_finished':
        this.finished = event;
        return;
    }
  }

  private task(id: string): Task {
    const task = this.tasks.get(id);
    if (!task) throw new Error(`An event names task ${id}, which this run never opened.`);
    return task;
  }

  private applyMessage(event: EventOf<'message'>): void {
    const { message } = event;
    this.messageIds.add(message.message_id);
    const hold = this.holds.get(message.message_id);
    if (hold) this.dueHolds.delete(hold);
    const role = roleOf(message);
    if (role === 'opens') return this.openTask(event);
    if (role === 'tells') return append(this.inboxes, message.receiver_id, message);
    const task = this.task(message.in_reply_to ?? '');
    if (role === 'accepts') task.accepted = true;
    if (role !== 'ends') return;
    task.reply = message;
    task.replySeq = event.seq;
    task.endedAt = event.at;
    this.openTasks.delete(task);
  }

  private applyHold(held: EventOf<'message_held'>): void {
    const hold = { held };
    const { message_id, in_reply_to } = held.message;
    this.holds.set(message_id, hold);
    this.openHolds.add(hold);
    if (in_reply_to !== undefined) this.task(in_reply_to).replyHold = hold;
  }

  private applyRelease(release: EventOf<'message_released'>): void {
    const hold = this.holds.get(release.message_id);
    if (!hold) throw new Error(`An event releases message ${release.message_id}, which this run never held.`);
    hold.release = release;
    this.openHolds.delete(hold);
    const gone =
      release.fate === 'lapsed' || (release.fate === 'dropped' && !release.message && !release.reply);
    if (gone) this.dueHolds.delete(hold);
    else this.dueHolds.add(hold);
  }

  /** A fork is not being debugged, and has its full time. Nothing asked or allowed for an unfinished step carries over. */
  private applyFork(): void {
    this.breakpoints = [];
    this.pace = 'running';
    this.worked = undefined;
    this.allowances = this.allowances.filter(({ limit }) => limit !== 'max_seconds');
    // Its team may have other limits, so the rules look again.
    this.limit = undefined;
    this.openTasks.forEach(leaveQueues);
    for (const step of [...this.openTasks].flatMap(openSteps)) {
      if (!step.approval?.decision) step.approval = undefined;
      // A write that was under way stays marked, so that a person says whether it may run again.
      if (step.effect !== 'write') Object.assign(step, { effect: undefined, attempts: 0 });
    }
  }

  private openTask(event: EventOf<'message'>): void {
    const parent = event.task_id === undefined ? undefined : this.task(event.task_id);
    const task = taskFrom(event, parent);
    this.tasks.set(task.id, task);
    this.openTasks.add(task);
    if (!parent) this.root = task;
    parent?.children.push(task);
    if (parent && event.via === 'handoff') parent.handoff = task;
  }

  private applyStep(event: StepEvent): void {
    const task = this.task(event.task_id);
    applyToStep(task, event);
    if (event.type !== 'step_finished') return;
    const { outcome, seq } = event;
    task.deaths = 0;
    this.worked = event.worked ?? this.worked;
    if (outcome.kind === 'result') {
      for (const { path } of outcome.files ?? [])
        this.written.set(task.agentId, (this.written.get(task.agentId) ?? new Set<string>()).add(path));
      if (outcome.seen) append(this.views, task.agentId, { task, seq, views: outcome.seen });
    } else if (outcome.kind === 'reply') {
      this.inputTokens += outcome.reply.input_tokens;
      this.outputTokens += outcome.reply.output_tokens;
      this.cost += outcome.reply.cost ?? 0;
    }
  }
}

/** The team's own agents: not the short-lived helpers, nor the stand-ins that joined for those of other teams. */
export function membersOf(state: RunState): Agent[] {
  return [...state.agents.values()].filter(({ id }) => !state.helpers.has(id) && !state.outsiders.has(id));
}
