import { TRACE_MAX } from '../../../protocol/views/trace';
import type { Core } from '../../core';

const EVENTS_PER_LOOK = 1000;

/** Has each long run of this host outlined as it grows, so that it opens at once later, in any host. */
export function followLongRuns({
  runs,
  notices,
  outlines,
}: Pick<Core, 'runs' | 'notices' | 'outlines'>): void {
  const lookedAt = new Map<string, number>();
  notices.subscribe((notice) => {
    if (notice.type !== 'run' || notice.run.last_seq < TRACE_MAX.unsavedEvents) return;
    const { run_id, last_seq } = notice.run;
    const last = lookedAt.get(run_id);
    if (runs.owned(run_id)) {
      if (last_seq < (last ?? 0) + EVENTS_PER_LOOK) return;
      lookedAt.set(run_id, last_seq);
    } else if (!lookedAt.delete(run_id)) return;
    // Whoever opens the run is told if it cannot be read.
    outlines.ask('follow', { run_id }).catch(() => undefined);
  });
}
