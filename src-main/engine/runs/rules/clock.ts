// Deadlines count working time only: not waits for a person or a model slot, pauses, or time without an owner.
import { isRequest } from '../../../domain/messages';
import { problem } from '../../../domain/problem';
import { isModelWait } from '../../../domain/run/model-wait';
import type { RunState } from '../../../domain/run/run-state';
import { outerStepOf } from '../../../domain/run/step-ids';
import { type Task, isWithAgent, openSteps } from '../../../domain/run/task';
import { onlyReports } from '../../../domain/team/agents';
import type { EventBody, Worked } from '../../../protocol/events/events';
import type { Step } from '../../../protocol/events/step';
import { USER } from '../../../protocol/hiacp';
import { DEFAULT_TIMEOUT_SECONDS } from '../../../protocol/limits';
import { checkSeconds } from './limits';
import { failTask } from './settle';

/** Of the things that a task has under way, the first of these decides how the task counts. */
const ACTIVITIES = ['working', 'slot', 'person'] as const;
type Activity = (typeof ACTIVITIES)[number];

function busiest(activities: Activity[], otherwise: Activity = 'working'): Activity {
  return ACTIVITIES.find((activity) => activities.includes(activity)) ?? otherwise;
}

/** For each task with a request that the debugger holds, the steps that sent those. The engine's own have none. */
function heldStepsOf(state: RunState): Map<string | undefined, Set<string | undefined>> {
  const steps = new Map<string | undefined, Set<string | undefined>>();
  for (const { held } of state.openHolds)
    if (isRequest(held.message))
      steps.set(held.task_id, (steps.get(held.task_id) ?? new Set()).add(held.step_id));
  return steps;
}

function activitiesOf(state: RunState): Map<Task, Activity> {
  const known = new Map<Task, Activity>();
  const awaited = new Map<Task, Task[]>();
  const heldSteps = heldStepsOf(state);
  // A request is opened after its asker's, so in reverse order every task comes before the one that waits for it.
  for (const task of [...state.openTasks].toReversed()) {
    const children = awaited.get(task) ?? [];
    const steps = openSteps(task);
    const held = heldSteps.get(task.id);
    const isWaiting = ({ id }: Step): boolean =>
      children.some(({ parentStepId }) => parentStepId === id) ||
      steps.some((inner) => outerStepOf(inner.id) === id);
    const own = steps.flatMap((step): Activity[] => {
      if ((step.approval && !step.approval.decision) || held?.has(step.id)) return ['person'];
      if (step.queued || isModelWait(step.input)) return ['slot'];
      return isWaiting(step) ? [] : ['working'];
    });
    // A program that only reports may keep a call open around the one that it asks about.
    const asks = onlyReports(state.agents.get(task.agentId)) && own.includes('person');
    known.set(
      task,
      task.agentId === USER || task.replyHold || asks
        ? 'person'
        : busiest(
            [...own, ...children.flatMap((child) => known.get(child) ?? [])],
            held || state.pace === 'paused' ? 'person' : 'working',
          ),
    );
    if (!task.parent || task.timedOut) continue;
    if (!awaited.get(task.parent)?.push(task)) awaited.set(task.parent, [task]);
  }
  return known;
}

/** Whether nothing more can happen in the run until a person answers. */
export function needsPerson(state: RunState): boolean {
  const activities = [...activitiesOf(state).values()];
  return busiest(activities, state.isHalted() ? 'person' : 'working') === 'person';
}

function hasWorkUnderWay(task: Task): boolean {
  return openSteps(task).length > 0 || task.children.some(({ reply, timedOut }) => !reply && !timedOut);
}

/** Counts a run's working time. After a resume it goes on from the last finished step, as the work itself does. */
export class WorkClock {
  private runSeconds: number;
  private readonly taskSeconds = new WeakMap<Task, number>();
  /** How much of that, at a stretch and up to now, no live agent has had the task. */
  private readonly offlineSeconds = new WeakMap<Task, number>();
  /** And how much it has had no step and no request under way. `steps` shows those that fell between two ticks. */
  private readonly idle = new WeakMap<Task, { seconds: number; steps: number }>();

  constructor(private readonly state: RunState) {
    this.runSeconds = state.worked?.run ?? 0;
    for (const [id, seconds] of Object.entries(state.worked?.tasks ?? {})) {
      const task = state.tasks.get(id);
      if (task) this.taskSeconds.set(task, seconds);
    }
  }

  /** What to store with a finished step, in whole seconds. Nothing, while the journal has the same second. */
  reading(): Worked | undefined {
    const run = Math.floor(this.runSeconds);
    if (run === (this.state.worked?.run ?? 0)) return undefined;
    const tasks = [...this.state.openTasks]
      .map((task): [string, number] => [task.id, Math.floor(this.taskSeconds.get(task) ?? 0)])
      .filter(([, seconds]) => seconds > 0);
    return { run, tasks: Object.fromEntries(tasks) };
  }

  /** Gives the one deadline that has passed, if any. `isServed` says whether a live agent has the task. */
  advance(seconds: number, isServed: (task: Task) => boolean, now: number): EventBody | undefined {
    if (this.state.isHalted() || this.state.limit) return undefined;
    const working = [...activitiesOf(this.state)].flatMap(([task, activity]) =>
      activity === 'working' ? [task] : [],
    );
    if (working.length > 0) this.runSeconds += seconds;
    for (const task of working) {
      const offline = isWithAgent(task) && !isServed(task);
      this.taskSeconds.set(task, (this.taskSeconds.get(task) ?? 0) + seconds);
      this.offlineSeconds.set(task, offline ? (this.offlineSeconds.get(task) ?? 0) + seconds : 0);
      const { seconds: before, steps } = this.idle.get(task) ?? { seconds: 0, steps: task.steps.size };
      const busy = !offline && (steps !== task.steps.size || hasWorkUnderWay(task));
      this.idle.set(task, { seconds: busy ? 0 : before + seconds, steps: task.steps.size });
    }

    const limit = checkSeconds(this.state, this.runSeconds);
    if (limit) return limit;
    for (const task of working) {
      const event = this.deadlineOf(task, now);
      if (event) return event;
    }
    return undefined;
  }

  private deadlineOf(task: Task, now: number): EventBody | undefined {
    const allowed = task.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
    // Without a time-out of its own, a task that is being worked on has all of the run's time.
    const used =
      task.timeoutSeconds === undefined ? this.idle.get(task)?.seconds : this.taskSeconds.get(task);
    if ((used ?? 0) < allowed) return undefined;
    const name = this.state.nameOf(task.agentId);
    if (isWithAgent(task) && (this.offlineSeconds.get(task) ?? 0) >= allowed) {
      const cause = problem(
        'agent_gone',
        `${name} was offline for all ${allowed} seconds that the request could wait.`,
        { retryable: true },
      );
      return task.timedOut ? undefined : failTask(this.state, task, cause, now);
    }
    // The user's own request is bounded by the run's limit, and a handoff by the request that it took over.
    if (task.via === 'user' || task.via === 'handoff' || task.timedOut) return undefined;
    // A late reply can be collected only by an asker that is still at work.
    if (task.via === 'delegate' && task.parent && isWithAgent(task.parent))
      return { type: 'request_timed_out', task_id: task.id };
    // Its agent's part is over, and each backup, review and stage has a deadline of its own.
    if (task.held) return undefined;
    return failTask(
      this.state,
      task,
      problem('timeout', `${name} did not answer within ${allowed} seconds.`, { retryable: true }),
      now,
    );
  }
}
