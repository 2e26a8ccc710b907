import type { RunState } from '../../../domain/run/run-state';
import { chainOf, writesWords } from '../../../domain/run/task';
import type { Delta } from '../../../protocol/events/events';
import { harmless } from '../output';

/** Writes to stdout, as they come, the words of whoever is answering the user. */
export class ChatStream {
  private readonly texts = new Map<string, Delta>();
  private current?: { key: string; written: string };
  private atLineStart = true;

  constructor(private readonly state: RunState) {}

  take(delta: Delta): void {
    const key = `${delta.task_id} ${delta.step_id}`;
    const sofar = this.texts.get(key)?.text ?? '';
    if (delta.channel !== 'text' || delta.offset > sofar.length) return;
    this.texts.set(key, { ...delta, text: sofar.slice(0, delta.offset) + delta.text });
  }

  /** Words can come before the event that says whose they are, so this follows both. */
  flush(): void {
    const [key, latest] = [...this.texts].findLast(([, delta]) => this.isForUser(delta)) ?? [];
    if (key !== undefined && latest) this.show(key, latest.text);
  }

  /** Completes the answer, or writes it whole if something else was streamed. */
  finish(answer: string | null): void {
    if (answer !== null && answer !== this.current?.written.trim())
      this.show(this.current?.key ?? '', answer);
    this.endLine();
  }

  endLine(): void {
    if (!this.atLineStart) this.write('\n');
  }

  private isForUser({ task_id, step_id }: Delta): boolean {
    const task = this.state.tasks.get(task_id);
    if (!task || !writesWords(task.steps.get(step_id))) return false;
    return chainOf(task).every(({ via }) => via === 'user' || via === 'handoff');
  }

  private show(key: string, text: string): void {
    const goesOn = this.current?.key === key && text.startsWith(this.current.written);
    if (!goesOn) this.endLine();
    this.write(text.slice(goesOn ? this.current?.written.length : 0));
    this.current = { key, written: text };
  }

  private write(text: string): void {
    if (text === '') return;
    process.stdout.write(harmless(text.replaceAll('\r', '')));
    this.atLineStart = text.endsWith('\n');
  }
}
