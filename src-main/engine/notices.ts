import type { Notice } from '../protocol/api';
import type { Delta } from '../protocol/events/events';

/** About two frames: quick to the eye, and a bound on how often a busy run wakes a window. */
const BATCH_MS = 30;

/** Tells the host's views what changed, in batches. */
export class Notices {
  private readonly listeners = new Set<(notice: Notice) => void>();
  private readonly runs = new Set<string>();
  private readonly others = new Map<string, Notice>();
  private readonly deltas = new Map<string, Delta[]>();
  private timer?: NodeJS.Timeout;

  constructor(private readonly noticeOf: (runId: string) => Notice | undefined) {}

  subscribe(listener: (notice: Notice) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  runChanged(runId: string): void {
    this.runs.add(runId);
    this.schedule();
  }

  post(notice: Exclude<Notice, { type: 'run' | 'deltas' }>): void {
    this.others.set(JSON.stringify(notice), notice);
    this.schedule();
  }

  delta(delta: Delta): void {
    const key = [delta.run_id, delta.task_id, delta.step_id, delta.channel].join(' ');
    const pieces = this.deltas.get(key) ?? [];
    const last = pieces.at(-1);
    if (last && last.offset + last.text.length === delta.offset) last.text += delta.text;
    else pieces.push({ ...delta });
    this.deltas.set(key, pieces);
    this.schedule();
  }

  /** Sends what is pending now, without waiting for the batch. */
  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const runs = this.listeners.size > 0 ? [...this.runs].flatMap((id) => this.noticeOf(id) ?? []) : [];
    const notices: Notice[] = [...runs, ...this.others.values()];
    if (this.deltas.size > 0) notices.push({ type: 'deltas', deltas: [...this.deltas.values()].flat() });
    for (const pending of [this.runs, this.others, this.deltas]) pending.clear();
    for (const notice of notices) for (const listener of this.listeners) listener(notice);
  }

  close(): void {
    this.flush();
    this.listeners.clear();
  }

  private schedule(): void {
    this.timer ??= setTimeout(() => this.flush(), BATCH_MS).unref();
  }
}
