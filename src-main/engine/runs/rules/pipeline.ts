// Takes a result along `next` edges. As all of a flow, it is worked out afresh from the run's state each time.
import { derivedId } from '../../../bus/ids';
import { append } from '../../../domain/groups';
import { parseJson } from '../../../domain/attempt';
import { asText, contentTypeOf, failure, inform, isSuccess, textOf } from '../../../domain/messages';
import { problem } from '../../../domain/problem';
import { edgesTaken, fieldAt, routedFields } from '../../../domain/routing/routes';
import { typedResult } from '../../../domain/run/output';
import type { RunState } from '../../../domain/run/run-state';
import type { Task } from '../../../domain/run/task';
import { NEXT_TASK } from '../../../domain/run/verdict';
import { clipped, counted, someOf } from '../../../domain/words/figures';
import type { Via } from '../../../protocol/events/events';
import type { Body, Message } from '../../../protocol/hiacp';
import { MAX } from '../../../protocol/limits';
import type { Problem, ProblemCode } from '../../../protocol/problem';
import { type Edge, WHOLE_RESULT } from '../../../protocol/team/team';
import { mentioning, noteOf, signedNote, withNotes } from './notes';

/** Each does its work once for an id or key, however often it is asked. */
export interface Sender {
  /** Gives the reply, once there is one. */
  send(id: string, via: Via, from: string, to: string, body: () => Body): Message | undefined;
  warn(key: string, cause: Problem): void;
}

/** What one stage passes to another. */
interface Passed {
  from: string;
  message: Message;
  /** Set by a `for_each` edge. */
  items?: unknown[];
  shares: boolean;
  orderOnly: boolean;
}

/** A result that a person changed in the debugger is text. */
const dataOf = ({ content: { result } }: Message): unknown =>
  typeof result === 'string' ? parseJson(result, result) : result;

export class Pipeline {
  private readonly start: string;
  /** For each stage that an edge leads to, the stages before it. */
  private readonly before = new Map<string, string[]>();
  /** For each stage that is over, what it passes to whom. One that no result reached passes nothing. */
  private readonly passed = new Map<string, Map<string, Passed>>();
  private readonly results = new Map<string, Message>();
  private readonly notes: string[] = [];

  constructor(
    private readonly state: RunState,
    private readonly task: Task,
    private readonly sender: Sender,
    private readonly source: Message,
    private readonly firstEdges: Edge[],
  ) {
    this.start = task.agentId;
    this.before.set(this.start, []);
    for (const stage of this.before.keys())
      for (const to of this.after(stage)) append(this.before, to, stage);
  }

  /** A stage starts once every stage before it is over. The results that go no further are the pipeline's. */
  result(): Message | undefined {
    const { before, passed, results } = this;
    this.finish(this.start, this.source, false);
    const begun = new Set<string>();
    for (const done of passed.keys()) {
      for (const stage of this.after(done)) {
        const earlier = before.get(stage) ?? [];
        if (begun.has(stage) || !earlier.every((one) => passed.has(one))) continue;
        begun.add(stage);
        const inputs = earlier.flatMap((one) => passed.get(one)?.get(stage) ?? []);
        const failed = inputs.length > 0 ? this.run(stage, inputs) : void passed.set(stage, new Map());
        if (failed) return failed;
      }
    }
    if (passed.size < before.size) return undefined;
    const last = [...before.keys()].filter((stage) => results.has(stage) && !passed.get(stage)?.size);
    const result = this.joined(last.flatMap((stage) => results.get(stage) ?? []));
    // One result has its own note with it.
    const others = last.length === 1 ? last.flatMap((stage) => before.get(stage) ?? []) : last;
    return result && withNotes(result, [...this.notesUpTo(others), ...this.notes]);
  }

  private edgesFrom(stage: string): Edge[] {
    const edges = stage === this.start ? this.firstEdges : this.state.edgesFrom(stage, 'next');
    return edges.filter(({ to }) => to !== this.start);
  }

  private after(stage: string): string[] {
    return [...new Set(this.edgesFrom(stage).map(({ to }) => to))];
  }

  /** These stages, and all whose results led to them. */
  private upTo(stages: string[]): Set<string> {
    const all = new Set(stages);
    for (const one of all)
      for (const earlier of this.before.get(one) ?? [])
        if (this.passed.get(earlier)?.has(one)) all.add(earlier);
    return all;
  }

  private notesUpTo(stages: string[]): (string | undefined)[] {
    const all = this.upTo(stages);
    return [...this.results].flatMap(([stage, one]) => (all.has(stage) ? signedNote(this.state, one) : []));
  }

  private warn(code: ProblemCode, about: string, text: string): void {
    this.notes.push(text);
    this.sender.warn(`${code} ${this.task.id} ${about}`, problem(code, text));
  }

  /** Gives the failure that ends the pipeline, if there is one. */
  private run(stage: string, inputs: Passed[]): Message | undefined {
    const direct = inputs.map(({ from }) => from);
    // With `share_context` on an edge into it, a stage also gets the results that led to its inputs.
    const shared = this.upTo(inputs.some(({ shares }) => shares) ? direct : []);
    const whole = this.joined([
      ...[...this.before.keys()]
        .filter((one) => shared.has(one) && !direct.includes(one))
        .flatMap((one) => this.results.get(one) ?? []),
      ...inputs.flatMap(({ message, items, shares, orderOnly }) =>
        orderOnly || (items && !shares) ? [] : message,
      ),
    ]);
    const note = this.notesUpTo(direct).filter(Boolean).join(' ');
    const request = (task: unknown, content_type: string | undefined, more = {}): Body => ({
      performative: 'DELEGATE_TASK',
      content_type,
      content: {
        task_name: NEXT_TASK,
        parameters: { task, request: mentioning(textOf(this.task.request), note), ...more },
      },
    });
    const last = whole ?? inputs.at(-1)?.message;
    const list = inputs.findLast(({ items }) => items);
    const items = inputs.flatMap((one) => one.items ?? []);
    const reply = list
      ? this.gather(stage, list.message, items.length, (at) =>
          request(items[at], contentTypeOf(items[at]), {
            item: { number: at + 1, of: items.length },
            ...(whole && { context: textOf(whole) }),
          }),
        )
      : last &&
        this.sender.send(derivedId(this.task.id, 'next', stage, 0), 'next', last.sender_id, stage, () =>
          request(whole ? whole.content.result : '', whole?.content_type),
        );
    if (reply && !isSuccess(reply)) return withNotes(reply, [note]);
    if (reply) this.finish(stage, reply, list !== undefined);
    return undefined;
  }

  /** The stage's results as one list. A failed item is null in it, and the stage fails only if all of them have. */
  private gather(
    stage: string,
    source: Message,
    count: number,
    requestFor: (at: number) => Body,
  ): Message | undefined {
    const name = this.state.nameOf(stage);
    if (count > MAX.items) {
      const cause = `${name} was to get ${counted(count, 'item')}, and for_each takes at most ${counted(MAX.items, 'item')}.`;
      const hint = 'Bound the list with maxItems, or run the items as a batch.';
      return { ...source, content_type: undefined, ...failure(problem('too_large', cause, { hint })) };
    }
    // One hash for all of the items, since this is gone through at each of their messages.
    const stem = derivedId(this.task.id, 'each', stage).slice(0, 12);
    const replies: Message[] = [];
    for (let at = 0; at < count && at - replies.length < MAX.itemsAtOnce; at++) {
      const id = stem + at.toString(16).padStart(4, '0');
      const reply = this.sender.send(id, 'next', source.sender_id, stage, () => requestFor(at));
      if (reply) replies.push(reply);
    }
    if (replies.length < count) return undefined;
    const failed = replies.flatMap((reply, at) => (isSuccess(reply) ? [] : at));
    const first = replies[failed[0] ?? -1];
    if (first && failed.length === count) return first;
    const numbers = failed.map((at) => `${at + 1}`);
    const which = `item${failed.length > 1 ? 's' : ''} ${someOf(numbers, 8)} of ${count}`;
    const gap =
      first && `${name} failed on ${which}, so the list has null there. ${clipped(textOf(first), 300)}`;
    if (gap) this.warn('item_failed', stage, gap);
    const list = typedResult(replies.map((reply) => (isSuccess(reply) ? reply.content.result : null)));
    return withNotes({ ...source, sender_id: stage, ...list }, replies.map(noteOf));
  }

  /** Chooses the edges. Of a gathered list, an edge with a condition gets the items that meet it. */
  private finish(stage: string, result: Message, isGathered: boolean): void {
    const edges = this.edgesFrom(stage);
    const data = edges.some(({ when, for_each }) => when ?? for_each) ? dataOf(result) : undefined;
    const values = isGathered && Array.isArray(data) ? data.filter((one) => one !== null) : [data];
    const routes = values.map((value) => ({ value, taken: edgesTaken(edges, value) }));
    const passes = new Map<string, Passed>();
    for (const to of this.after(stage)) {
      const own = edges.filter((edge) => edge.to === to);
      const chosen = routes.filter(({ taken }) => taken.some((edge) => own.includes(edge)));
      const used = own.filter((edge) => !edge.when || chosen.some(({ taken }) => taken.includes(edge)));
      if (used.length === 0) continue;
      const kept = chosen.map(({ value }) => value);
      const path = used.find(({ for_each }) => for_each)?.for_each;
      const isFiltered = isGathered && used.every(({ when }) => when);
      passes.set(to, {
        from: stage,
        message: isFiltered ? { ...result, ...typedResult(kept) } : result,
        items: path
          ? isGathered && path === WHOLE_RESULT
            ? kept
            : this.itemsIn(stage, kept, path)
          : undefined,
        shares: used.some(({ share_context }) => share_context),
        orderOnly: used.every(({ order_only }) => order_only),
      });
    }
    const left = edges.length > 0 ? routes.filter(({ taken }) => taken.length === 0) : [];
    if (left[0]) {
      const [{ value }, name] = [left[0], this.state.nameOf(stage)];
      const fields = routedFields(edges).map((path) => `${path}: ${asText(fieldAt(value, path) ?? null)}`);
      const what = isGathered ? `${left.length} of ${name}'s results` : `${name}'s result`;
      this.warn(
        'not_routed',
        stage,
        `No edge took ${what} (${clipped(fields.join(', '))}), so the work on it ended there.`,
      );
    }
    this.results.set(stage, result);
    this.passed.set(stage, passes);
  }

  private itemsIn(stage: string, values: unknown[], path: string): unknown[] {
    const lists = values.map((value) => fieldAt(value, path));
    const lack = `${this.state.nameOf(stage)}'s result has no list "${path}", which counts as an empty one.`;
    if (!lists.every(Array.isArray)) this.warn('not_routed', `${stage} ${path}`, lack);
    return lists.filter(Array.isArray).flat();
  }

  /** One result keeps its payload and content type. Several become text, each under its author's name. */
  private joined(parts: Message[]): Message | undefined {
    const last = parts.at(-1);
    if (!last || parts.length === 1) return last;
    const text = parts
      .map((part) => `## ${this.state.nameOf(part.sender_id)}\n\n${textOf(part)}`)
      .join('\n\n');
    return { ...last, ...inform(text) };
  }
}
