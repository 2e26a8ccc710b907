import { ProblemError, fail, problem, refuseIf, toProblem } from '../../domain/problem';
import type { RunState } from '../../domain/run/run-state';
import { type Task, isWithAgent } from '../../domain/run/task';
import type { EventBody, EventOf, RunEvent } from '../../protocol/events/events';
import { StepInput, StepOutcome } from '../../protocol/events/step';
import type { Problem } from '../../protocol/problem';
import { ResolvedModel } from '../../protocol/team/model';
import { deliverHolds, intercept } from './rules/holds';
import { type RunRules, settleRun, settleTask } from './rules/settle';

/** The recording that answers the model and skill calls of an offline check. */
export interface Recorded {
  /** The id of the run's first message, from which all its other ids derive. */
  requestId: string;
  agentIds: string[];
  modelFor(state: RunState, agentId: string): ResolvedModel;
  has(task: Task, stepId: string): boolean;
  /** Undefined for a step that is to be done for real. */
  outcomeOf(state: RunState, task: Task, stepId: string, input: StepInput): StepOutcome | undefined;
}

/** Takes part in a run's commits. Features do so, and the core's own parts in the same way. */
export interface RunObserver {
  /** Gives an event as it is to be stored, if that differs. */
  amend?(run: Run, body: EventBody): EventBody | undefined;
  /** The events are in the journal, so it is safe to act on them. `touched` are the tasks that they bear on. */
  committed?(run: Run, events: RunEvent[], touched: Set<Task>): void;
  /** The journal refused them. The state in memory is ahead of it, so the run must be let go. */
  broke?(run: Run, cause: Problem): void;
}

interface Wait {
  check(): void;
  abandon(): void;
}

interface Parts {
  rules: RunRules[];
  journal: { append(runId: string, events: RunEvent[]): unknown };
  /** Asked and told in this order. */
  observers: RunObserver[];
}

/** The one writer of a run. It records events with all that the rules make follow, and commits before anyone acts. */
export class Run {
  private uncommitted: RunEvent[] = [];
  private actions: (() => void)[] = [];
  private touched = new Set<Task>();
  private readonly unsettled = new Set<Task>();
  private readonly waits = new Map<Task, Set<Wait>>();
  private timer?: NodeJS.Immediate;
  /** Set once the journal has refused a commit. */
  broken?: Problem;

  constructor(
    readonly id: string,
    readonly state: RunState,
    private readonly parts: Parts,
    readonly playback?: Recorded,
  ) {}

  /** Whether its last event is in the journal. */
  get hasEnded(): boolean {
    return this.state.finished !== undefined && this.uncommitted.length === 0;
  }

  /** For a new run, whose first event is not stored yet. */
  begin(): void {
    this.uncommitted.push(this.state.start);
  }

  record(...bodies: EventBody[]): void {
    if (this.state.finished) return;
    for (const body of bodies) this.push(body);
    this.settle();
  }

  /** Has the tasks looked at again, by the rules and by whoever acts on commits. */
  revisit(tasks: Iterable<Task>): void {
    for (const task of tasks) this.touch(task);
    this.settle();
  }

  /** Runs `action` once everything recorded so far is in the journal. */
  afterCommit(action: () => void): void {
    if (this.timer) this.actions.push(action);
    else action();
  }

  /** Resolves once `read` gives a value, or `limitMs` is up. It is asked again after each commit that bears on the task. */
  until<T>(task: Task, read: () => T | undefined, limitMs?: number): Promise<T | undefined> {
    const waits = this.waits.get(task) ?? new Set();
    this.waits.set(task, waits);
    return new Promise((resolve, reject) => {
      const end = (settle: () => void): void => {
        clearTimeout(timer);
        waits.delete(wait);
        settle();
      };
      const wait: Wait = {
        check() {
          const value = read();
          if (value !== undefined) end(() => resolve(value));
        },
        abandon: () => end(() => reject(new ProblemError(problem('cancelled', 'The task has ended.')))),
      };
      const timer =
        limitMs === undefined ? undefined : setTimeout(() => end(() => resolve(undefined)), limitMs);
      waits.add(wait);
      wait.check();
    });
  }

  /** Asks the task's waits again. */
  wake(task: Task): void {
    for (const wait of this.waits.get(task) ?? []) wait.check();
  }

  /** The task's process no longer has it, so whatever that process waits for fails. */
  endWaits(task: Task): void {
    for (const wait of this.waits.get(task) ?? []) wait.abandon();
    this.waits.delete(task);
  }

  commit(): void {
    clearImmediate(this.timer);
    this.timer = undefined;
    if (this.broken) return;
    const { journal, observers } = this.parts;
    const { uncommitted: events, actions, touched } = this;
    this.uncommitted = [];
    this.actions = [];
    this.touched = new Set();
    try {
      if (events.length > 0) journal.append(this.id, events);
    } catch (error) {
      this.broken = toProblem(error);
      for (const one of observers) one.broke?.(this, this.broken);
      return;
    }
    for (const one of observers) one.committed?.(this, events, touched);
    for (const task of touched) this.wake(task);
    for (const action of actions) action();
  }

  /** For a command, whose caller must hear if the journal refuses. */
  commitOrFail(): void {
    this.commit();
    refuseIf(this.broken);
  }

  /** Whatever arrives in one turn of the event loop shares a transaction. */
  private commitSoon(): void {
    this.timer ??= setImmediate(() => this.commit());
  }

  private settle(): void {
    const now = Date.now();
    for (;;) {
      for (const body of deliverHolds(this.state)) this.push(body);
      const [task] = this.unsettled;
      if (task) this.unsettled.delete(task);
      const bodies = task ? settleTask(this.state, task, now) : settleRun(this.state, this.parts.rules);
      if (!task && bodies.length === 0) return this.commitSoon();
      for (const body of bodies) this.push(body);
      if (task && bodies.length > 0) this.touch(task);
    }
  }

  private push(given: EventBody): void {
    let body = intercept(this.state, given);
    for (const one of this.parts.observers) body = one.amend?.(this, body) ?? body;
    const event = { ...body, seq: this.state.lastSeq + 1, at: Date.now() };
    this.state.apply(event);
    this.uncommitted.push(event);
    for (const task of this.tasksNamedBy(event)) {
      this.touch(task);
      if (task.parent && (event.type === 'message' || event.type === 'request_timed_out'))
        this.touch(task.parent);
      for (const changed of [task, task.via === 'handoff' ? task.parent : undefined]) {
        if (changed && !isWithAgent(changed))
          for (const child of changed.children) if (!child.reply) this.touch(child);
      }
    }
  }

  private touch(task: Task): void {
    this.touched.add(task);
    this.unsettled.add(task);
  }

  private tasksNamedBy(event: RunEvent): Task[] {
    const { state } = this;
    if (event.type === 'pace_set' || event.type === 'run_stopping') return [...state.openTasks];
    if (event.type === 'agent_died') return event.task_ids.flatMap((id) => state.tasks.get(id) ?? []);
    const task = state.taskOf(event);
    return task ? [task] : [];
  }
}

/**
 * An imported run's events could hold agents, model servers and approved calls that its team file does not show, so
 * trusting the team is not enough to go on from them.
 */
export function refuseImported({ imported }: EventOf<'run_started'>): void {
  if (!imported) return;
  fail('not_permitted', 'This run was imported from a file, and is only a record.', {
    hint: 'To run it here, review and trust its team, and send the request again.',
  });
}
