// A run as a tree: each request, what was done for it, and its reply. Unlike the order of the events, the tree
// does not depend on which of two parallel branches happened to be faster.
import { append } from '../../../domain/groups';
import { asText, isRequest, isSuccess, textOf } from '../../../domain/messages';
import { dataInWords } from '../../../domain/words/data';
import type { RunState } from '../../../domain/run/run-state';
import type { Task } from '../../../domain/run/task';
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
  const item = { seq, kind, from, to, text: dataInWords(textOf(message)), failed, by_hand: by_hand && true };
  return nodeOf(item, asText([performative, content]), message_id);
}

function outcomeText(outcome: StepOutcome | undefined): string {
  if (outcome?.kind === 'result') return asText(outcome.result);
  return outcome?.kind === 'error' ? outcome.problem.message : '';
}

function skillNodes({ agentId, steps }: Task): Node[] {
  return [...steps.values()].flatMap(({ seq, input, outcome }) => {
    if (input?.kind !== 'tool' || !input.skill) return [];
    const text = `${asText(input.arguments)}\n→ ${outcomeText(outcome)}`;
    const failed = outcome?.kind === 'error' || undefined;
    return nodeOf({ seq, kind: 'skill', from: agentId, to: input.name, text, failed }, text);
  });
}

/**
 * The run's first request, and whatever the user added in mid-run. Tasks and steps come from `state`. The events only
 * add what that does not keep: which task sent a notice, and whether a person edited a message.
 */
export function treeOf(events: RunEvent[], state: RunState): Node[] {
  const sent = new Map<number | undefined, EventOf<'message'>>();
  const notices = new Map<Task | undefined, Node[]>();
  for (const event of events) {
    if (event.type !== 'message') continue;
    sent.set(event.seq, event);
    if (isRequest(event.message) || event.message.in_reply_to !== undefined) continue;
    append(notices, state.tasks.get(event.task_id ?? ''), messageNode(event, 'notice'));
  }
  const nodesUnder = (parent: Task | undefined, tasks: Task[]): Node[] =>
    [...tasks.flatMap(taskNode), ...(parent ? skillNodes(parent) : []), ...(notices.get(parent) ?? [])].sort(
      (a, b) => a.item.seq - b.item.seq,
    );
  function taskNode(task: Task): Node | [] {
    const [request, reply] = [sent.get(task.seq), sent.get(task.replySeq)];
    if (!request) return [];
    const children = nodesUnder(task, task.children);
    return { ...messageNode(request, 'request'), children, reply: reply && messageNode(reply, 'reply') };
  }
  const roots = [...state.tasks.values()].filter(({ parent }) => !parent);
  return nodesUnder(undefined, roots);
}
