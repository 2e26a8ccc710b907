import type { Notice } from '../protocol/api';
import { MAX } from '../protocol/limits';

/** A later notice about the same thing makes an earlier one needless. A view that misses text asks for it again. */
function subjectOf(notice: Notice): string {
  if (notice.type === 'run') return notice.run.run_id;
  if (notice.type === 'run_deleted') return notice.run_id;
  if (notice.type === 'team') return notice.path;
  return notice.type === 'deltas' ? notice.type : JSON.stringify(notice);
}

/** Passes notices on as fast as one view takes them. For a view that is behind, it keeps the latest of each subject. */
export class NoticeThrottle {
  private readonly held = new Map<string, Notice>();
  private underWay = 0;

  constructor(private readonly send: (notice: Notice) => void) {}

  offer(notice: Notice): void {
    const subject = subjectOf(notice);
    this.held.delete(subject);
    this.held.set(subject, notice);
    const [oldest = ''] = this.held.keys();
    if (this.held.size > MAX.heldNotices) this.held.delete(oldest);
    this.pass();
  }

  /** The view has taken one notice. */
  taken(): void {
    this.underWay = Math.max(0, this.underWay - 1);
    this.pass();
  }

  /** The view has loaded afresh, and what was under way to it is lost. */
  reopen(): void {
    this.underWay = 0;
    this.pass();
  }

  private pass(): void {
    for (const [subject, notice] of this.held) {
      if (this.underWay >= MAX.noticesUnderWay) return;
      this.held.delete(subject);
      this.underWay += 1;
      this.send(notice);
    }
  }
}
