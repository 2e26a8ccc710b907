import type { Part, Picture, ToolCall } from '../../protocol/team/model';
import type { LongText } from './budget';

export interface CallRecord extends ToolCall {
  id: string;
  result: LongText;
  /** The paths that it made or changed. */
  wrote: string[];
  /** The path that it read. */
  read?: string;
  pictures?: Picture[];
}

/** One reply's calls with their results. They are shown together or not at all. */
interface RoundEntry {
  kind: 'round';
  /** The reply as the model gave it. */
  said: Part[];
  calls: CallRecord[];
}

/** A `note` is told to the model, and `said` by it. What the user adds is a `correction`, and is never left out. */
export type Entry = { kind: 'note' | 'correction' | 'said'; text: string } | RoundEntry;

/** What a compaction leaves of a task's oldest entries. */
export interface Digest {
  /** How many entries it stands for. */
  entries: number;
  text: string;
  /** The model's own notes, which are part of `text`. */
  summary?: string;
}

/** What has happened in a task, apart from how a prompt shows it. */
export class Transcript {
  readonly entries: Entry[] = [];
  /** The task's material and every result, whole, by number. */
  readonly texts: string[];
  digest?: Digest;

  constructor(
    material = '',
    readonly pictures: Picture[] = [],
  ) {
    this.texts = [material];
  }

  /** The entries that no digest stands for. */
  get recent(): Entry[] {
    return this.entries.slice(this.digest?.entries);
  }

  /** Takes out what came after the first `entries` entries, but for the user's corrections. A digest stays. */
  rewind(entries: number): void {
    const later = this.entries.splice(Math.max(entries, this.digest?.entries ?? 0));
    this.entries.push(...later.filter(({ kind }) => kind === 'correction'));
  }

  note(text: string): void {
    this.entries.push({ kind: 'note', text: `[${text}]` });
  }

  said(text: string): void {
    this.entries.push({ kind: 'said', text });
  }

  round(said: Part[], calls: (Omit<CallRecord, 'result'> & { result: string })[]): void {
    const numbered = calls.map(({ result: text, ...call }) => ({
      ...call,
      // One that came with the task is in the prompt already.
      pictures: call.pictures?.filter(({ data }) => !this.pictures.some((one) => one.data === data)),
      result: { text, number: this.texts.push(text) - 1 },
    }));
    this.entries.push({ kind: 'round', said, calls: numbered });
  }
}
