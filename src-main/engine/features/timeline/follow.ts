import { TRACE_MAX } from '../../../protocol/views/trace';
import type { ActiveRuns } from '../../runs/active-runs';
import type { ReadingThread } from './jobs';

const EVENTS_PER_LOOK = 1000;

/** Has each long run of this host outlined as it grows, so that it opens at once later, in any host. */
export function followLongRuns(runtime: ActiveRuns, reading: ReadingThread): void {
  const lookedAt = new Map<string, number>();
  runtime.notices.subscribe((notice) => {
    if (notice.type !== 'run' || notice.run.last_seq < TRACE_MAX.unsavedEvents) return;
    const { run_id, last_seq } = notice.run;
    const last = lookedAt.get(run_id);
    if (runtime.owned(run_id)) {
      if (last_seq < (last ?? 0) + EVENTS_PER_LOOK) return;
      lookedAt.set(run_id, last_seq);
    } else if (!lookedAt.delete(run_id)) return;
    // Whoever opens the run is told if it cannot be read.
    reading.ask('follow', { run_id }).catch(() => undefined);
  });
}
