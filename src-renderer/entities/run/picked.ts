// What the timeline's selected row means on the canvas and in the chat.
import type { Task } from '@domain/run/task';
import type { RunEvent, Via } from '@protocol/events/events';
import { useSelection } from '../window/selection';
import type { RunView } from './store';

export interface Picked {
  event: RunEvent;
  task?: Task;
  /** Those whom it concerns. */
  agents: string[];
  /** For a message: the way that it, or the request that it answers, took. */
  route?: { from: string; to: string; via: Via };
  conversation?: string;
}

export function pickedIn(view: RunView, seq: number | undefined): Picked | undefined {
  const event = seq === undefined ? undefined : view.events.find((one) => one.seq === seq);
  if (!event) return undefined;
  const task = view.state?.taskOf(event);
  if (event.type !== 'message' && event.type !== 'message_held') {
    const agent = 'agent_id' in event ? event.agent_id : task?.agentId;
    return { event, task, agents: agent ? [agent] : [], conversation: task?.request.conversation_id };
  }
  const {
    sender_id: from,
    receiver_id: to,
    conversation_id: conversation,
  } = (event.message.in_reply_to && task?.request) || event.message;
  return { event, task, agents: [from, to], route: { from, to, via: event.via }, conversation };
}

export function usePicked(runId: string | undefined, view: RunView): Picked | undefined {
  return pickedIn(
    view,
    useSelection(({ picked }) => (picked && picked.runId === runId ? picked.seq : undefined)),
  );
}
