// A row and its run.
import { derivedId } from '../../../bus/ids';
import { attempt } from '../../../domain/attempt';
import type { RunState } from '../../../domain/run/run-state';
import { stepsOfTasks } from '../../../domain/run/task';
import { waitOf } from '../../../domain/run/waits';
import type { StoredRow } from '../../../journal/features/batches';
import type { RunSummary } from '../../../protocol/events/events';
import type { Problem } from '../../../protocol/problem';
import type { BatchRow, RowState } from '../../../protocol/views/batch';
import { detailsOf } from '../../runs/result';
import type { Parts } from './parts';

/** Whoever goes on with a batch finds a row's run by this id, and the journal takes an id only once. */
export const runIdOf = (batchId: string, { key, attempt: count }: StoredRow): string =>
  derivedId(batchId, key, count).slice(0, 12);

export function openRunOf({ runs }: Parts, batchId: string, row: StoredRow): RunSummary | undefined {
  return attempt(() => runs.summary(runIdOf(batchId, row)));
}

/** For a run that has ended. */
export function settleRow({ store }: Parts, batchId: string, row: StoredRow, state: RunState): void {
  const { finished, start, root, tasks } = state;
  if (!finished) return;
  const { status, answer, error } = finished;
  const answered_by = status === 'completed' ? root?.reply?.sender_id : undefined;
  const acted = stepsOfTasks(tasks.values()).some(({ effect }) => effect && effect !== 'read');
  const result = {
    run_id: runIdOf(batchId, row),
    status,
    answer,
    error,
    chat_id: start.chat_id,
    answered_by,
  };
  store.batches.settle(batchId, row.key, { ...result, ...detailsOf(state) }, acted);
}

export function failRow({ store, secrets }: Parts, batchId: string, row: StoredRow, cause: Problem): void {
  const result = { run_id: null, status: 'failed', answer: null, error: secrets.hide(cause) } as const;
  store.batches.settle(batchId, row.key, { ...result, ...detailsOf() }, false);
}

/** Ends the runs of rows that are not wanted any more, so that none waits for a person for ever. */
export async function stopRows(parts: Parts, batchId: string, rows: StoredRow[]): Promise<void> {
  for (const row of rows) {
    const run = openRunOf(parts, batchId, row);
    if (run?.ended_at === null) await parts.api.call('run.stop', { run_id: run.run_id });
    if (run) settleRow(parts, batchId, row, parts.runs.stateOf(run.run_id));
  }
}

function stateOfStarted(parts: Parts, run: RunSummary | undefined): RowState {
  if (!run) return 'waiting';
  if (run.ended_at === null && waitOf(parts.runs.stateOf(run.run_id))) return 'needs_you';
  return run.status === 'paused' ? 'interrupted' : run.status;
}

export function viewOfRow(parts: Parts, batchId: string, row: StoredRow): BatchRow {
  const { position, input, result, state } = row;
  if (state !== 'started')
    return {
      row: position,
      input,
      state: result?.status ?? 'waiting',
      run_id: result?.run_id ?? null,
      result,
    };
  const run = openRunOf(parts, batchId, row);
  return { row: position, input, state: stateOfStarted(parts, run), run_id: run?.run_id ?? null };
}
