// A run as a tree: each request, what was done for it, and its reply. Unlike the order of the events, the tree
// does not depend on which of two parallel branches happened to be faster.
import { asText, isFinalReply, isRequest, isSuccess, textOf } from '../../../domain/messages';
import type { RunState } from '../../../domain/run/run-state';
import type { EventOf, RunEvent } from '../../../protocol/events/events';
import type { StepOutcome } from '../../../protocol/events/step';
import { MAX } from '../../../protocol/limits';
import type { Item } from '../../../protocol/views/comparison';

export interface Node {
  item: Item;
  /** All that it said. Ids and times, which differ in any two runs, are left out. */
  said: string;
  /** A message's id, which a fork shares with its origin. */
  id?: string;
  children: Node[];
  reply?: Node;
}

function nodeOf(item: Item, said: string, id?: string): Node {
  const text = item.text.length > MAX.comparedChars ? `${item.text.slice(0, MAX.comparedChars)}…` : item.text;
  return { item: { ...item, text }, said, id, children: [] };
}

function messageNode({ message, seq, by_hand }: EventOf<'message'>, kind: Item['kind']): Node {
  const { sender_id: from, receiver_id: to, performative, content, message_id } = message;
  const failed = (kind === 'reply' && !isSuccess(message)) || undefined;
  const item = { seq, kind, from, to, text: textOf(message), failed, by_hand: by_hand && true };
  return nodeOf(item, asText([performative, content]), message_id);
}

function outcomeText(outcome: StepOutcome | undefined): string {
  if (outcome?.kind === 'result') return asText(outcome.result);
  return outcome?.kind === 'error' ? outcome.problem.message : '';
}

/** The run's first request, and whatever the user added in mid-run. */
export function outline(events: RunEvent[], state: RunState): Node[] {
  const top: Node[] = [];
  const tasks = new Map<string, Node>();
  const under = (taskId: string | undefined): Node[] => tasks.get(taskId ?? '')?.children ?? top;
  for (const event of events) {
    if (event.type === 'step_started' && event.input.kind === 'tool' && event.input.skill) {
      const task = state.tasks.get(event.task_id);
      const outcome = task?.steps.get(event.step_id)?.outcome;
      const text = `${asText(event.input.arguments)}\n→ ${outcomeText(outcome)}`;
      const failed = outcome?.kind === 'error' || undefined;
      const item = { seq: event.seq, from: task?.agentId ?? '', to: event.input.name, text, failed };
      under(event.task_id).push(nodeOf({ ...item, kind: 'skill' }, text));
    }
    if (event.type !== 'message') continue;
    const { message } = event;
    const asked = tasks.get(message.in_reply_to ?? '');
    if (asked && isFinalReply(message)) asked.reply = messageNode(event, 'reply');
    if (message.in_reply_to !== undefined) continue;
    const node = messageNode(event, isRequest(message) ? 'request' : 'notice');
    under(event.task_id).push(node);
    if (isRequest(message)) tasks.set(message.message_id, node);
  }
  return top;
}
