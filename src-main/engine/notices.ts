import type { Notice, NoticeListener } from '../protocol/api';
import type { Delta, RunEvent } from '../protocol/events/events';
import { MAX } from '../protocol/limits';

/** About two frames: quick to the eye, and a bound on how often a busy run wakes a window. */
const BATCH_MS = 30;

/** A later notice about the same thing makes an earlier one needless. A view that misses text asks for it again. */
function subjectOf(notice: Notice): string {
  if (notice.type === 'run') return notice.run.run_id;
  if (notice.type === 'run_deleted') return notice.run_id;
  if (notice.type === 'team') return notice.path;
  return notice.type === 'deltas' ? notice.type : JSON.stringify(notice);
}

/** One view. While it is behind, the latest notice of each subject is kept for it. */
class Subscription {
  readonly held = new Map<string, Notice>();
  private underWay = 0;

  constructor(private readonly listener: NoticeListener) {}

  offer(notice: Notice): void {
    const subject = subjectOf(notice);
    this.held.delete(subject);
    this.held.set(subject, notice);
    const [oldest = ''] = this.held.keys();
    if (this.held.size > MAX.heldNotices) this.held.delete(oldest);
    this.pass();
  }

  private pass(): void {
    for (const [subject, notice] of this.held) {
      if (this.underWay >= MAX.noticesUnderWay) return;
      this.held.delete(subject);
      const taking = this.listener(notice);
      if (!(taking instanceof Promise)) continue;
      this.underWay += 1;
      const taken = (): void => {
        this.underWay -= 1;
        this.pass();
      };
      taking.then(taken, taken);
    }
  }
}

/** Tells the host's views what changed: in batches, and no faster than each one takes it. */
export class Notices {
  private readonly subscriptions = new Set<Subscription>();
  private readonly runs = new Set<string>();
  private readonly others = new Map<string, Notice>();
  private readonly deltas = new Map<string, Delta[]>();
  private timer?: NodeJS.Timeout;

  constructor(private readonly noticeOf: (runId: string) => Notice | undefined) {}

  subscribe(listener: NoticeListener): () => void {
    const subscription = new Subscription(listener);
    this.subscriptions.add(subscription);
    return () => {
      this.subscriptions.delete(subscription);
      subscription.held.clear();
    };
  }

  committed(run: { id: string }, events: RunEvent[]): void {
    if (events.length > 0) this.runChanged(run.id);
    if (events.at(-1)?.type === 'run_finished') this.flush();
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
    const runs = this.subscriptions.size > 0 ? [...this.runs].flatMap((id) => this.noticeOf(id) ?? []) : [];
    const notices: Notice[] = [...runs, ...this.others.values()];
    if (this.deltas.size > 0) notices.push({ type: 'deltas', deltas: [...this.deltas.values()].flat() });
    for (const pending of [this.runs, this.others, this.deltas]) pending.clear();
    for (const notice of notices) for (const one of this.subscriptions) one.offer(notice);
  }

  close(): void {
    this.flush();
    this.subscriptions.clear();
  }

  private schedule(): void {
    this.timer ??= setTimeout(() => this.flush(), BATCH_MS).unref();
  }
}
