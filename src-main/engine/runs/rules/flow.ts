// What the engine does with an agent's reply before the asker gets it: its schema, backups, reviews and pipelines.
// It is worked out afresh from the run's state each time, and every request has a derived id. So it needs no
// memory, and carries on from any prefix of the journal.
import { derivedId, replyTo } from '../../../bus/ids';
import {
  asText,
  bodyOf,
  compose,
  delegation,
  isSuccess,
  parametersOf,
  problemOf,
  textOf,
} from '../../../domain/messages';
import { problem } from '../../../domain/problem';
import type { RunState } from '../../../domain/run/run-state';
import type { Task } from '../../../domain/run/task';
import { REVIEW_TASK, readVerdict } from '../../../domain/run/verdict';
import { counted } from '../../../domain/words/figures';
import type { EventBody, Via } from '../../../protocol/events/events';
import type { Body, Message } from '../../../protocol/hiacp';
import type { Problem } from '../../../protocol/problem';
import { DEFAULT_REVISIONS, type Edge, type EdgeKind } from '../../../protocol/team/team';
import { mentioning, noteOf, signedNote, withNotes } from './notes';
import { Pipeline, type Sender } from './pipeline';
import { isSentBack, sendingBack, typed } from './typed';

/** The edges that act on a task, by how it arose. What is left out is done by the task that it came from. */
const EDGES_THAT_APPLY: Record<Via, EdgeKind[]> = {
  user: ['backup', 'review', 'next'],
  delegate: ['backup', 'review', 'next'],
  handoff: ['backup', 'review', 'next'],
  next: ['backup', 'review'],
  review: ['backup'],
  revise: ['backup'],
  backup: [],
  helper: [],
  vote: [],
  broadcast: [],
  question: [],
};

export function edgesFor(state: RunState, task: Task, kind: EdgeKind, from = task.agentId): Edge[] {
  const applies = task.request.performative !== 'QUERY_REF' && EDGES_THAT_APPLY[task.via].includes(kind);
  return applies && !isSentBack(task) ? state.edgesFrom(from, kind) : [];
}

/** Ends a task in its agent's name, whatever edges there are. */
export function endWith(task: Task, body: Body, now: number, sender = task.agentId): EventBody {
  const message = { ...replyTo(task.request, 'final', body, now), sender_id: sender };
  return { type: 'message', message, via: task.via, by_engine: true };
}

/** Whether the task's schema or one of its edges acts on this reply, before the asker gets it. */
export function hasSay(state: RunState, task: Task, reply: Message): boolean {
  const kinds: EdgeKind[] = isSuccess(reply) ? ['review', 'next'] : ['backup'];
  return (
    sendingBack(state, task, reply) !== undefined ||
    kinds.some((kind) => edgesFor(state, task, kind).length > 0)
  );
}

/** What comes next for a task that its agent is done with. Nothing, while it waits for a reply. */
export function continueFlow(state: RunState, task: Task, now: number): EventBody[] {
  return new Flow(state, task, now).run();
}

/** What the task would end with at once, if one of its requests got this reply now. */
export function endingIf(state: RunState, task: Task, supposed: Message): Message | undefined {
  const [first] = new Flow(state, task, 0, supposed).run().filter((event) => event.type === 'message');
  return first?.message.in_reply_to === task.id ? first.message : undefined;
}

function targets(edges: Edge[]): string[] {
  return [...new Set(edges.map(({ to }) => to))];
}

/** Each stage gives the result so far, or undefined while it waits. */
class Flow implements Sender {
  private readonly events: EventBody[] = [];
  /** What the reviews have to say of the result. */
  private readonly notes: (string | undefined)[] = [];

  constructor(
    private readonly state: RunState,
    private readonly task: Task,
    private readonly now: number,
    private readonly supposed?: Message,
  ) {}

  run(): EventBody[] {
    const { task } = this;
    const handedBack = task.handoff && this.replyTo(task.handoff.id);
    let result = task.held ?? (handedBack && this.asNodeReply(handedBack));
    result &&= this.heldToSchema(result);
    result &&= this.withBackups(result);
    // A handoff's result has been through the edges of the agent who took it.
    if (result && isSuccess(result) && result !== handedBack) {
      const authors = [task.agentId, result.sender_id];
      const edges = (kind: EdgeKind): Edge[] =>
        authors.flatMap((author) => edgesFor(this.state, task, kind, author));
      result = this.reviewed(result, edges('review'));
      result &&= new Pipeline(this.state, task, this, withNotes(result, this.notes), edges('next')).result();
    }
    if (!result) return this.events;
    return [...this.events, endWith(task, bodyOf(result), this.now, result.sender_id)];
  }

  /** An inner team's result is its node's own, so the node's edges act on it, and a revision goes to the whole team. */
  private asNodeReply(reply: Message): Message {
    const { agentId } = this.task;
    return this.state.agents.get(agentId)?.team
      ? typed(this.state, this.task, { ...reply, sender_id: agentId })
      : reply;
  }

  /** Where the next try fails for another cause, the first failure says more. */
  private heldToSchema(reply: Message): Message | undefined {
    const { id, agentId } = this.task;
    const request = sendingBack(this.state, this.task, reply);
    if (!request) return reply;
    const again = this.send(derivedId(id, 'fit'), 'revise', agentId, agentId, () => request);
    return again && (isSuccess(again) || problemOf(again).code === 'output_invalid' ? again : reply);
  }

  private replyTo(requestId: string): Message | undefined {
    return this.supposed?.in_reply_to === requestId ? this.supposed : this.state.tasks.get(requestId)?.reply;
  }

  private ask(via: Via, from: string, to: string, body: Body, round = 0): Message | undefined {
    const id = derivedId(this.task.id, via, via === 'revise' ? from : to, round);
    return this.send(id, via, from, to, () => body);
  }

  send(message_id: string, via: Via, from: string, to: string, body: () => Body): Message | undefined {
    const { task } = this;
    if (this.state.wasSent(message_id)) return this.replyTo(message_id);
    const envelope = {
      message_id,
      conversation_id: task.request.conversation_id,
      sender_id: from,
      receiver_id: to,
    };
    this.events.push({
      type: 'message',
      message: compose(envelope, body(), this.now),
      via,
      task_id: task.id,
      by_engine: true,
    });
    return undefined;
  }

  /** Backups are tried in order, and then theirs, each agent once. */
  private withBackups(first: Message): Message | undefined {
    const { state, task } = this;
    let result: Message | undefined = first;
    const tried = new Set([task.agentId]);
    for (const failed of tried) {
      for (const backup of targets(edgesFor(state, task, 'backup', failed))) {
        if (!result || isSuccess(result)) return result;
        if (tried.has(backup)) continue;
        tried.add(backup);
        result = this.ask('backup', failed, backup, bodyOf(task.request));
      }
    }
    return result;
  }

  private reviewed(draft: Message, edges: Edge[]): Message | undefined {
    let result: Message | undefined = draft;
    for (const reviewer of targets(edges)) {
      const revisions = edges.find(({ to }) => to === reviewer)?.max_revisions ?? DEFAULT_REVISIONS;
      if (result && reviewer !== result.sender_id) result = this.reviewedBy(reviewer, revisions, result);
    }
    return result;
  }

  /** A result that never passes still goes on, with a note: work is not thrown away. */
  private reviewedBy(reviewer: string, revisions: number, first: Message): Message | undefined {
    const request = textOf(this.task.request);
    const name = this.state.nameOf(reviewer);
    for (let round = 0, draft = first; ; round++) {
      const author = draft.sender_id;
      const check = delegation(
        mentioning(`Review the work above. It was done for this request: ${request}`, noteOf(draft)),
        REVIEW_TASK,
        {
          context: draft.content.result,
        },
      );
      const review = this.ask('review', author, reviewer, check, round);
      if (!review) return undefined;
      if (!isSuccess(review))
        return this.noted(draft, reviewer, `${name} could not review the result: ${textOf(review)}`);
      const { approved, feedback } = readVerdict(review.content.result);
      if (approved || round === revisions) this.notes.push(signedNote(this.state, review));
      if (approved) return draft;
      if (round === revisions) {
        return this.noted(
          draft,
          reviewer,
          `${name} had not approved the result after ${counted(round, 'revision')}: ${feedback}`,
        );
      }
      const earlier = [
        asText(parametersOf(this.task.request).context),
        mentioning(`Your earlier result:\n${textOf(draft)}`, noteOf(draft)),
      ];
      const redo = delegation(
        `${request}\n\n${name} sent your result back: ${feedback}\nGive the whole result again, mended.`,
        'revise',
        {
          context: earlier.filter(Boolean).join('\n\n'),
        },
      );
      const revised = this.ask('revise', reviewer, author, redo, round);
      if (!revised) return undefined;
      if (!isSuccess(revised))
        return this.noted(
          draft,
          reviewer,
          `${name} sent the result back, but the revision failed: ${textOf(revised)}`,
        );
      draft = revised;
    }
  }

  private noted(result: Message, reviewer: string, note: string): Message {
    this.notes.push(note);
    this.warn(`review ${this.task.id} ${reviewer}`, problem('not_approved', note));
    return result;
  }

  warn(key: string, cause: Problem): void {
    const { id: task_id, agentId: agent_id } = this.task;
    const isDue = this.events.some((event) => event.type === 'warning' && event.key === key);
    if (!isDue && !this.state.warnings.has(key))
      this.events.push({ type: 'warning', agent_id, task_id, key, problem: cause });
  }
}
