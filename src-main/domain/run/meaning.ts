// What an event means for the shape of a run. `RunState`, the timeline's outline and a run's writer all go by this.
import type { EventOf, RunEvent } from '../../protocol/events/events';
import type { Message } from '../../protocol/hiacp';
import { isFinalReply, isRequest } from '../messages';

type Scope = 'run' | 'task' | 'step' | 'rest';

/**
 * What an event changes. One of a `step` opens that step if it is the first, and `step_finished` ends it. The fold of an
 * excerpt needs all events of the `run`, and all of each `task` and `step` that it holds. It can do without the `rest`.
 */
const SCOPES: Record<Exclude<RunEvent['type'], 'message'>, Scope> = {
  run_started: 'run',
  run_forked: 'run',
  agent_joined: 'run',
  agent_left: 'run',
  edges_added: 'run',
  limit_reached: 'run',
  limits_raised: 'run',
  mode_set: 'run',
  run_stopping: 'run',
  run_finished: 'run',
  reply_held: 'task',
  request_timed_out: 'task',
  price_agreed: 'task',
  debt_recorded: 'task',
  payment_changed: 'task',
  step_queued: 'step',
  step_started: 'step',
  effect_started: 'step',
  step_finished: 'step',
  message_held: 'rest',
  message_released: 'rest',
  breakpoints_set: 'rest',
  pace_set: 'rest',
  approval_requested: 'rest',
  approval_resolved: 'rest',
  agent_died: 'rest',
  private_read: 'rest',
  command_started: 'rest',
  command_ended: 'rest',
  note_written: 'rest',
  plan_set: 'rest',
  memory_changed: 'rest',
  vote_closed: 'rest',
  warning: 'rest',
  run_paused: 'rest',
  run_resumed: 'rest',
};

export type StepEvent = EventOf<'step_queued' | 'step_started' | 'effect_started' | 'step_finished'>;

export function scopeOf(event: RunEvent): Scope {
  if (event.type === 'message') return roleOf(event.message) === 'tells' ? 'rest' : 'task';
  return SCOPES[event.type];
}

export const isStepEvent = (event: RunEvent): event is StepEvent => scopeOf(event) === 'step';

/** What a message does to a task. One that `tells` belongs to none, and goes to its receiver's inbox. */
export function roleOf(message: Message): 'opens' | 'accepts' | 'ends' | 'remarks' | 'tells' {
  if (isRequest(message)) return 'opens';
  if (message.in_reply_to === undefined) return 'tells';
  if (message.performative === 'ACCEPT') return 'accepts';
  return isFinalReply(message) ? 'ends' : 'remarks';
}

/**
 * The task that an event belongs to, or else the approval or the hold whose task that is. A reply belongs to the task
 * that it answers, and any other message to the task that sent it.
 */
export function subjectOf(event: RunEvent): [among: 'tasks' | 'approvals' | 'holds', id: string] | undefined {
  if (event.type === 'approval_requested') return ['tasks', event.approval.task_id];
  if (event.type === 'approval_resolved') return ['approvals', event.approval_id];
  if (event.type === 'message_released') return ['holds', event.message_id];
  const answered = 'message' in event && !isRequest(event.message) ? event.message.in_reply_to : undefined;
  const id = answered ?? ('task_id' in event ? event.task_id : undefined);
  return id === undefined ? undefined : ['tasks', id];
}
