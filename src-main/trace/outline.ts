// The shape of a run without its text: a few numbers for each event, in columns that are indexed by sequence number.
// Filters, the waterfall and the diagnosis work on these alone, and fetch the few events that they show.
import { groupBy } from '../domain/groups';
import { USER } from '../protocol/hiacp';
import type { Usage } from '../protocol/team/model';

/** What row an event begins. */
export const Kind = { none: 0, task: 1, model: 2, tool: 3, message: 4, other: 5 } as const;

export const Flag = {
  failed: 1 << 0,
  /** A task that ended in a failure or refusal. */
  lost: 1 << 1,
  /** A call whose messages say it all, and so has no row unless it fails. */
  quiet: 1 << 2,
  /** A call that does nothing but wait for a teammate. */
  waits: 1 << 3,
  /** A call that a skill made. */
  inner: 1 << 5,
  shortened: 1 << 6,
  cutShort: 1 << 7,
  /** A model call that gave nothing usable, and was made again. */
  retried: 1 << 8,
  /** A step that asked a person. */
  asked: 1 << 9,
  /** A task that took over its parent's, by a handoff or as a backup. */
  successor: 1 << 10,
  /** A task that the engine opened, along an edge. */
  routed: 1 << 11,
  /** An event without which its task would be folded wrongly. */
  ofTask: 1 << 12,
  /** An event without which the run would be folded wrongly. */
  ofRun: 1 << 13,
  /** A model's reply with neither text nor calls. */
  empty: 1 << 14,
} as const;

/** Where a column refers to an event, it holds its sequence number. 0 is none. */
const COLUMNS = [
  'kind',
  'flags',
  /** The event's type, as a word. */
  'type',
  /** The row that the event is part of. */
  'row',
  /** The request of its task. */
  'task',
  /** The task or step that a task or step lies within; for an approval, its step; for a release, its hold. */
  'parent',
  'lastChild',
  'previousSibling',
  /** Agents, as words. */
  'from',
  'to',
  /** As a word: a message's performative, a tool's name, a note's key. */
  'name',
  /** The first message of its conversation. */
  'conversation',
  /** Where a task or step stopped waiting and began to work. */
  'begun',
  /** A step's latest `step_started`. */
  'input',
  /** Where a task, step, approval or hold ended. */
  'end',
  /** Where a task's asker stopped waiting for it. */
  'givenUp',
  /** A hash of what a request or call asks. */
  'print',
] as const;
export type ColumnName = (typeof COLUMNS)[number];

/** Plain data, so that it can be saved as it is. */
export interface OutlineData {
  length: number;
  at: Float64Array;
  columns: Record<ColumnName, Int32Array>;
  /** A word's number is its place here. */
  words: string[];
  /** Sequence numbers by id: of every task and conversation, and of the steps, approvals and holds that are open. */
  ids: Record<'tasks' | 'conversations' | 'steps' | 'approvals' | 'holds', Map<string, number>>;
  /** By path: the last step that made or changed the file, or else the task that answered with it. */
  files: Map<string, number>;
  counts: { messages: number; skill_calls: number };
  usage: Map<string, Usage>;
}

function resized(data: Pick<OutlineData, 'length'> & Partial<OutlineData>, size: number) {
  const copy = <Cells extends Float64Array | Int32Array>(to: Cells, from?: Cells): Cells => {
    if (from) to.set(from.subarray(0, data.length + 1));
    return to;
  };
  const columns = COLUMNS.map((name) => [name, copy<Int32Array>(new Int32Array(size), data.columns?.[name])]);
  return {
    at: copy<Float64Array>(new Float64Array(size), data.at),
    columns: Object.fromEntries(columns) as OutlineData['columns'],
  };
}

function emptyData(): OutlineData {
  return {
    length: 0,
    ...resized({ length: 0 }, 1),
    words: ['', USER],
    ids: {
      tasks: new Map(),
      conversations: new Map(),
      steps: new Map(),
      approvals: new Map(),
      holds: new Map(),
    },
    files: new Map(),
    counts: { messages: 0, skill_calls: 0 },
    usage: new Map(),
  };
}

export class Outline {
  private readonly numbers: Map<string, number>;

  constructor(readonly data = emptyData()) {
    this.numbers = new Map(data.words.map((word, number) => [word, number]));
  }

  /** The last event's sequence number. */
  get length(): number {
    return this.data.length;
  }

  /** The data without its spare room. */
  trimmed(): OutlineData {
    return { ...this.data, ...resized(this.data, this.length + 1) };
  }

  /** Makes room for the next event. */
  push(at: number): void {
    const { data } = this;
    if (data.length + 1 >= data.at.length)
      Object.assign(data, resized(data, Math.ceil(data.length * 1.5) + 64));
    data.at[++data.length] = at;
  }

  at(seq: number): number {
    return this.data.at[seq] ?? 0;
  }

  get(column: ColumnName, seq: number): number {
    return this.data.columns[column][seq] ?? 0;
  }

  set(column: ColumnName, seq: number, value: number): void {
    this.data.columns[column][seq] = value;
  }

  kind(seq: number): number {
    return this.data.columns.kind[seq] ?? 0;
  }

  /** Whether it has any of the flags. */
  has(seq: number, flags: number): boolean {
    return ((this.data.columns.flags[seq] ?? 0) & flags) !== 0;
  }

  mark(seq: number, flags: number): void {
    this.set('flags', seq, this.get('flags', seq) | flags);
  }

  /** The number for a word, which it is given if it has none. */
  intern(word = ''): number {
    const known = this.numbers.get(word);
    if (known !== undefined) return known;
    this.numbers.set(word, this.data.words.length);
    return this.data.words.push(word) - 1;
  }

  /** -1, which is in no column, for a word that the run does not have. */
  numberOf(word: string): number {
    return this.numbers.get(word) ?? -1;
  }

  word(column: 'type' | 'from' | 'to' | 'name', seq: number): string {
    return this.data.words[this.get(column, seq)] ?? '';
  }

  isRow(seq: number): boolean {
    return this.kind(seq) !== Kind.none && (!this.has(seq, Flag.quiet) || this.has(seq, Flag.failed));
  }

  isAcceptance(seq: number): boolean {
    return this.kind(seq) === Kind.message && this.word('name', seq) === 'ACCEPT';
  }

  isSpan(seq: number): boolean {
    const kind = this.kind(seq);
    return kind === Kind.task || kind === Kind.model || kind === Kind.tool;
  }

  /** A step that its task left unfinished ends with that task. */
  endOf(span: number): number {
    return this.get('end', span) || this.get('end', this.get('task', span));
  }

  /** The task or step in whose bar of the waterfall an event lies. */
  spanOf(seq: number): number {
    const row = this.get('row', seq);
    if (this.isSpan(row) && this.isRow(row)) return row;
    const parent = this.get('parent', row);
    return this.isSpan(parent) ? parent : this.get('task', seq);
  }

  /** Oldest first. The children of 0 are the tasks that the user opened. */
  childrenOf(span: number): number[] {
    const children: number[] = [];
    for (let child = this.get('lastChild', span); child; child = this.get('previousSibling', child))
      children.push(child);
    return children.reverse();
  }

  where(test: (seq: number) => boolean): number[] {
    const found: number[] = [];
    for (let seq = 1; seq <= this.data.length; seq++) if (test(seq)) found.push(seq);
    return found;
  }

  flagged(flags: number): number[] {
    return this.where((seq) => this.has(seq, flags));
  }

  ofType(type: string): number[] {
    const [wanted, types] = [this.numberOf(type), this.data.columns.type];
    return this.where((seq) => types[seq] === wanted);
  }
}

/** Keeps the answer for each outline until that grows, or `key` changes. */
export function remembered<Value>(): (outline: Outline, key: string, compute: () => Value) => Value {
  const answers = new WeakMap<Outline, { key: string; value: Value }>();
  return (outline, given, compute) => {
    const key = `${outline.length} ${given}`;
    const known = answers.get(outline);
    if (known?.key === key) return known.value;
    const value = compute();
    answers.set(outline, { key, value });
    return value;
  };
}

/** The events that share a key, in the order of each group's first. */
export function grouped(seqs: number[], keyOf: (seq: number) => unknown): [number, ...number[]][] {
  return [...groupBy(seqs, keyOf).values()] as [number, ...number[]][];
}
