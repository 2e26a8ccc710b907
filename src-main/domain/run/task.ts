import type { EventOf, Via } from '../../protocol/events/events';
import type { Step } from '../../protocol/events/step';
import type { Message } from '../../protocol/hiacp';
import type { StepEvent } from './meaning';
import { outerStepOf } from './step-ids';

/** A request and all that came of it. */
export interface Task {
  id: string;
  request: Message;
  /** The sequence number of its request. */
  seq: number;
  /** Who serves it: an agent's id, or `user` for a question. */
  agentId: string;
  via: Via;
  parent?: Task;
  /** The parent's step that sent the request. Absent where the engine sent it. */
  parentStepId?: string;
  children: Task[];
  steps: Map<string, Step>;
  timeoutSeconds?: number;
  accepted: boolean;
  timedOut: boolean;
  /** The agent's own reply, while it goes through a backup, review or pipeline. */
  held?: Message;
  /** The request that the agent passed this task on with. */
  handoff?: Task;
  /** Its final reply, if the debugger stopped that on its way. */
  replyHold?: Hold;
  /** The one reply that ended it. */
  reply?: Message;
  /** The sequence number of that reply. */
  replySeq?: number;
  /** Deaths of its agent since a step last finished. */
  deaths: number;
  startedAt: number;
  endedAt?: number;
}

/** A message that the debugger stopped, and what became of it. */
export interface Hold {
  held: EventOf<'message_held'>;
  release?: EventOf<'message_released'>;
}

export function taskFrom(request: EventOf<'message'>, parent: Task | undefined): Task {
  const { message, via, step_id, timeout_seconds, seq, at } = request;
  return {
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
}

/** A step's first event opens it. */
export function applyToStep({ steps }: Task, event: StepEvent): void {
  const { step_id: id, seq, at } = event;
  const step = steps.get(id) ?? { id, queued: false, attempts: 0, seq, startedAt: at };
  steps.set(id, step);
  step.queued = event.type === 'step_queued';
  if (event.type === 'step_started') {
    step.input = event.input;
    step.startedAt = at;
  } else if (event.type === 'effect_started') {
    step.effect = event.effect;
    step.attempts += 1;
    if (event.origin) step.origin = event.origin;
  } else if (event.type === 'step_finished') {
    step.outcome = event.outcome;
    if (event.text !== undefined) step.unfinishedText = event.text;
    step.endedAt = at;
  }
}

/** Whether the task's own agent still has work to do on it. */
export function isWithAgent(task: Task): boolean {
  return !task.reply && !task.held && !task.handoff && !task.replyHold;
}

export function openSteps(task: Task): Step[] {
  return [...task.steps.values()].filter((step) => !step.outcome);
}

export const stepsOfTasks = (tasks: Iterable<Task>): Step[] =>
  [...tasks].flatMap(({ steps }) => [...steps.values()]);

/** Its agent's own reply, and not what a backup, a revision or a later stage made of it. */
export const ownReplyOf = ({ held, reply, handoff }: Task): Message | undefined =>
  held ?? (handoff ? undefined : reply);

/** The task, and all that it and those have asked for. */
export const withAllAsked = (task: Task): Task[] => [task, ...task.children.flatMap(withAllAsked)];

/** The task and those that wait for it, nearest first. */
export function chainOf(task: Task): Task[] {
  const chain: Task[] = [];
  for (let link: Task | undefined = task; link; link = link.parent) chain.push(link);
  return chain;
}

/** Whether a step's text is its agent's own words: no choice of an action, notes, file's content, or call of a skill's. */
export function writesWords(step: Step | undefined): boolean {
  if (step?.input?.kind !== 'model') return false;
  return step.input.mode !== 'constrained' && !step.input.purpose && !outerStepOf(step.id);
}
