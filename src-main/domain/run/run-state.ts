import type { BackgroundCommand } from '../../protocol/events/background';
import type { Breakpoint, Pace } from '../../protocol/events/debug';
import type { Allowance, EventOf, RunEvent, Worked } from '../../protocol/events/events';
import type { Mode } from '../../protocol/events/mode';
import type { PlanSteps } from '../../protocol/events/plan';
import { PRIVATE, type PrivateText } from '../../protocol/events/private-text';
import type { FileView } from '../../protocol/events/seen';
import type { ApprovalState, Step } from '../../protocol/events/step';
import { type Message, USER } from '../../protocol/hiacp';
import type { Agent, Edge, EdgeKind } from '../../protocol/team/team';
import { splitMessage } from '../files/attached';
import { isFinalReply, isRequest, textOf } from '../messages';
import { isStandIn, nameOf } from '../team/agents';
import { broughtBy } from './private-text';
import { type Hold, type Task, openSteps } from './task';

/** A place in line for a model slot ends with the process that held it. */
function leaveQueues(task: Task): void {
  for (const step of task.steps.values()) step.queued = false;
}

function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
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
  /** By task. */
  readonly charges = new Map<string, EventOf<'price_agreed' | 'debt_recorded'>>();
  readonly approvals = new Map<string, ApprovalState>();
  readonly notes = new Map<string, EventOf<'note_written'>>();
  /** By agent. */
  readonly plans = new Map<string, PlanSteps>();
  /** Every command that was started in the background, by its id. */
  readonly background = new Map<number, BackgroundCommand>();
  readonly memoryChanges: EventOf<'memory_changed'>[] = [];
  readonly votes: EventOf<'vote_closed'>[] = [];
  /** By key, oldest first. */
  readonly warnings = new Map<string, EventOf<'warning'>>();
  /** The paths that each agent's skills have made or changed. */
  readonly written = new Map<string, Set<string>>();
  /** The first text of each kind that came into the run, and when. */
  readonly privateText = new Map<string, PrivateText & { seq: number }>();
  /** What each agent's steps saw of files, oldest first. */
  readonly views = new Map<string, { task: Task; seq: number; views: FileView[] }[]>();
  /** The steps that wrote notes, as `task/step`. */
  readonly noteSteps = new Set<string>();
  /** Every message that was ever held, by its id. */
  readonly holds = new Map<string, Hold>();
  /** Those that wait for a person, oldest first. */
  readonly openHolds = new Set<Hold>();
  /** Those that were released, and whose `message` event is still to come. */
  readonly dueHolds = new Set<Hold>();
  mode: Mode;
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

  constructor(readonly start: EventOf<'run_started'>) {
    this.mode = start.mode ?? 'ask';
    for (const agent of start.team.agents) this.agents.set(agent.id, agent);
    for (const edge of start.team.edges) append(this.edgesByAgent, edge.from, edge);
    for (const text of start.private_text ?? []) this.hold(text);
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

  /** The private text that the run held before the event `seq`. */
  heldText(seq = Infinity): PrivateText[] {
    return [...this.privateText.values()].flatMap(({ kind, from, seq: at }) =>
      at < seq ? { kind, from } : [],
    );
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
    switch (event.type) {
      case 'message':
        return this.applyMessage(event);
      case 'message_held':
        return this.applyHold(event);
      case 'message_released':
        return this.applyRelease(event);
      case 'mode_set':
        this.mode = event.mode;
        return;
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
      case 'step_queued':
      case 'step_started':
      case 'effect_started':
      case 'step_finished':
        return this.applyStep(event);
      case 'private_read':
        return this.hold(event.text);
      case 'command_started': {
        const { id, task_id, step_id, command } = event;
        this.background.set(id, { id, task_id, step_id, command });
        return;
      }
      case 'command_ended': {
        const command = this.background.get(event.id);
        if (command) command.end = { ...event.end, text: event.text };
        return;
      }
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
        this.loseCommands();
        return this.openTasks.forEach(leaveQueues);
      case 'note_written':
        this.notes.set(event.key, event);
        this.noteSteps.add(`${event.task_id}/${event.step_id}`);
        return;
      case 'plan_set':
        this.plans.set(event.agent_id, event.steps);
        return;
      case 'memory_changed':
        this.memoryChanges.push(event);
        return;
      case 'vote_closed':
        this.votes.push(event);
        return;
      case 'price_agreed':
      case 'debt_recorded':
        this.charges.set(event.task_id, event);
        return;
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
      case 'run_started':
      case 'run_paused':
        return;
      default:
        event satisfies never;
    }
  }

  private task(id: string): Task {
    const task = this.tasks.get(id);
    if (!task) throw new Error(`An event names task ${id}, which this run never opened.`);
    return task;
  }

  private loseCommands(): void {
    for (const command of this.background.values()) command.end ??= { how: 'lost', exit_code: null };
  }

  private hold(text: PrivateText | undefined): void {
    if (text && !this.privateText.has(text.kind))
      this.privateText.set(text.kind, { ...text, seq: this.lastSeq });
  }

  /** All of a stand-in's steps are with the one agent outside. */
  private holdResult(task: Task, { input, origin, outcome }: Step): void {
    if (input?.kind !== 'tool' || !input.skill) return;
    const outside =
      isStandIn(this.agents.get(task.agentId)) && ([...task.steps.values()][0]?.origin ?? 'none');
    this.hold(
      broughtBy(input.name, outside || origin, outcome?.kind === 'error' ? outcome.problem.code : undefined),
    );
  }

  private applyMessage(event: EventOf<'message'>): void {
    const { message } = event;
    this.messageIds.add(message.message_id);
    if (message.sender_id === USER && splitMessage(textOf(message)).files.length > 0)
      this.hold({ kind: PRIVATE, from: 'an attached file' });
    const hold = this.holds.get(message.message_id);
    if (hold) this.dueHolds.delete(hold);
    if (isRequest(message)) return this.openTask(event);
    if (message.in_reply_to === undefined) return append(this.inboxes, message.receiver_id, message);
    const task = this.task(message.in_reply_to);
    if (message.performative === 'ACCEPT') task.accepted = true;
    if (!isFinalReply(message)) return;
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
    this.loseCommands();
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

  private openTask({ message, via, task_id, step_id, timeout_seconds, seq, at }: EventOf<'message'>): void {
    const parent = task_id === undefined ? undefined : this.task(task_id);
    const task: Task = {
      id: message.message_id,
      request: message,
      seq,
      agentId: message.receiver_id,
      via,
      parent,
      parentStepId: step_id,
      children: [],
      steps: new Map(),
      timeoutSeconds: timeout_seconds,
      accepted: false,
      timedOut: false,
      deaths: 0,
      startedAt: at,
    };
    this.tasks.set(task.id, task);
    this.openTasks.add(task);
    if (!parent) this.root = task;
    parent?.children.push(task);
    if (parent && via === 'handoff') parent.handoff = task;
  }

  private applyStep(
    event: EventOf<'step_queued' | 'step_started' | 'effect_started' | 'step_finished'>,
  ): void {
    const task = this.task(event.task_id);
    const step = task.steps.get(event.step_id) ?? {
      id: event.step_id,
      queued: false,
      attempts: 0,
      seq: event.seq,
      startedAt: event.at,
    };
    task.steps.set(step.id, step);
    step.queued = event.type === 'step_queued';
    if (event.type === 'step_started') {
      step.input = event.input;
      step.startedAt = event.at;
    } else if (event.type === 'effect_started') {
      step.effect = event.effect;
      step.attempts += 1;
      if (event.origin) step.origin = event.origin;
    } else if (event.type === 'step_finished') {
      step.outcome = event.outcome;
      if (event.text !== undefined) step.unfinishedText = event.text;
      step.endedAt = event.at;
      task.deaths = 0;
      this.holdResult(task, step);
      this.worked = event.worked ?? this.worked;
      for (const { path } of (event.outcome.kind === 'result' && event.outcome.files) || [])
        this.written.set(task.agentId, (this.written.get(task.agentId) ?? new Set<string>()).add(path));
      if (event.outcome.kind === 'result' && event.outcome.seen)
        append(this.views, task.agentId, { task, seq: event.seq, views: event.outcome.seen });
      if (event.outcome.kind !== 'reply') return;
      this.inputTokens += event.outcome.reply.input_tokens;
      this.outputTokens += event.outcome.reply.output_tokens;
      this.cost += event.outcome.reply.cost ?? 0;
    }
  }
}

/** The team's own agents: not the short-lived helpers, nor the stand-ins that joined for those of other teams. */
export function membersOf(state: RunState): Agent[] {
  return [...state.agents.values()].filter(({ id }) => !state.helpers.has(id) && !state.outsiders.has(id));
}
