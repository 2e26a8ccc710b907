import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { problem } from '../../domain/problem';
import { reclaim } from '../../journal/deletion';
import { provide } from '../../journal/folder';
import { type EndRun, repair } from '../../journal/repair';
import { upgrade } from '../../journal/upgrade';
import type { RunEvent } from '../../protocol/events/events';
import { FEATURE_RULES } from '../features/rules';
import { stopRun } from '../runs/rules/guards';
import { Run } from '../runs/run';
import type { ThreadParts } from '../threads';

/** The engine's own rules do it, so that every open request still gets its one ending. */
const endRun: EndRun = (state) => {
  const ending: RunEvent[] = [];
  const run = new Run('', state, {
    rules: FEATURE_RULES,
    journal: { append: (_, events) => ending.push(...events) },
    observers: [],
  });
  const cause = problem('run_cut_short', 'The rest of this run was lost when the journal was damaged.', {
    hint: 'It may have done more than is shown here.',
  });
  if (!state.stopping) run.record(stopRun(cause));
  run.revisit(state.tasks.values());
  run.commit();
  return ending;
};

export const jobs = ({ home }: ThreadParts) => ({
  upgrade: () => upgrade(home),
  reclaim(stop: Int32Array) {
    reclaim(home, (ms) => Atomics.wait(stop, 0, 0, ms) === 'timed-out');
    provide(home);
  },
  async repair() {
    const report = await repair(home, endRun);
    // The timeline's cache may describe events that are no longer there.
    if (!report.sound) rmSync(join(home, 'outlines'), { recursive: true, force: true });
    return report;
  },
});
