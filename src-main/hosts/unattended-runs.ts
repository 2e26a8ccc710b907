// What a person should hear of the runs that triggers, API clients and outside callers start.
import { toProblem } from '../domain/problem';
import { caughtUp } from '../domain/run-feed';
import type { RunState } from '../domain/run/run-state';
import type { Api } from '../protocol/api';
import type { RunSummary } from '../protocol/events/events';
import type { Problem } from '../protocol/problem';
import { type Wait, waitsOf } from './cli/runs/waits';

export interface RunNews {
  began?(run: RunSummary, state: RunState): void;
  waits(run: RunSummary, state: RunState, wait: Wait): void;
  ended(run: RunSummary, state: RunState): void | Promise<void>;
  /** News of a run could not be given. */
  failed?(problem: Problem): void;
}

/** A run's notice comes again whenever another host writes. */
const ENDED_REMEMBERED = 1000;

/** Follows those runs that `matters` accepts, in whichever host. Gives the way to stop, which waits for the last news. */
export function followUnattendedRuns(
  api: Api,
  matters: (run: RunSummary) => boolean,
  news: RunNews,
): () => Promise<void> {
  const open = new Map<string, { state: RunState; told: Set<string> }>();
  const ended = new Set<string>();
  const since = Date.now();
  let turn = Promise.resolve();

  async function take(run: RunSummary): Promise<void> {
    const { run_id } = run;
    if (ended.has(run_id) || (run.ended_at ?? since) < since) return;
    const known = open.get(run_id);
    const [state, told] = [await caughtUp(api, run_id, known?.state), known?.told ?? new Set<string>()];
    open.set(run_id, { state, told });
    if (!known) news.began?.(run, state);
    if (state.finished) {
      open.delete(run_id);
      ended.add(run_id);
      if (ended.size > ENDED_REMEMBERED) ended.delete(ended.values().next().value!);
      return news.ended(await api.call('run.get', { run_id }), state);
    }
    for (const wait of state.stopping ? [] : waitsOf(state)) {
      // An API client is given its questions.
      if (told.has(wait.id) || ('question' in wait && run.started_by?.kind === 'api')) continue;
      told.add(wait.id);
      news.waits(run, state, wait);
    }
  }

  function report(error: unknown): void {
    const problem = toProblem(error);
    // The run may have been deleted by its turn.
    if (problem.code !== 'not_found') news.failed?.(problem);
  }

  function offer(run: RunSummary): void {
    if (matters(run)) turn = turn.then(() => take(run)).catch(report);
  }

  async function offerWaiting(): Promise<void> {
    for (const { run_id } of await api.call('run.waiting', {})) offer(await api.call('run.get', { run_id }));
  }

  const unsubscribe = api.subscribe((notice) => {
    if (notice.type === 'run_deleted') open.delete(notice.run_id);
    if (notice.type === 'run') offer(notice.run);
  });
  offerWaiting().catch(report);
  return () => (unsubscribe(), turn);
}
