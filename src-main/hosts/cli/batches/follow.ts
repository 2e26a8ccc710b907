import { setTimeout as sleep } from 'node:timers/promises';
import { describeProgress, isUnderWay } from '../../../domain/features/batch-results';
import { ProblemError, describeProblem } from '../../../domain/problem';
import { batchScopeOf } from '../../../domain/features/batch-scope';
import { readRun } from '../../../domain/run-feed';
import type { Api, Input } from '../../../protocol/api';
import type { Batch } from '../../../protocol/views/batch';
import { onceSignalled } from '../host';
import { overwriteLine, tell } from '../output';
import { askPerson, describeWait, readLine, waitsOf } from '../runs/waits';

const LOOK_MS = 200;
/** A log gets a line this often at most. A terminal has one line, which is written over. */
const LINE_MS = 5000;

export async function rowsThatAsk(api: Api, batch_id: string): Promise<{ row: number; run_id: string }[]> {
  const rows = await api.call('batch.rows', { batch_id, only: 'started', limit: 500 });
  return rows.flatMap(({ row, state, run_id }) => (state === 'needs_you' && run_id ? { row, run_id } : []));
}

/** The question is taken back if it is answered in another way meanwhile. */
async function askAboutRow(api: Api, batch_id: string, leaving: AbortSignal): Promise<void> {
  const [asking] = await rowsThatAsk(api, batch_id);
  // A row that the batch has not taken up yet may be covered by what is allowed already.
  if (!asking || (await api.call('run.get', asking)).status !== 'running') return;
  const state = await readRun(api, asking.run_id);
  const [wait] = waitsOf(state);
  if (!wait) return;
  const answered = new AbortController();
  const signal = AbortSignal.any([leaving, answered.signal]);
  const unsubscribe = api.subscribe((notice) => {
    if (notice.type !== 'run' || notice.run.run_id !== asking.run_id) return;
    readRun(api, asking.run_id).then(
      (now) => waitsOf(now).some(({ id }) => id === wait.id) || answered.abort(),
      () => answered.abort(),
    );
  });
  try {
    overwriteLine();
    tell(`\nRow ${asking.row}: ${describeWait(wait, state)}`);
    const scope = 'approval' in wait && batchScopeOf(wait.approval);
    const forAll =
      scope && /^y/i.test(await readLine(`Allow ${scope.words} in the whole batch? y or n: `, signal));
    if (forAll) await api.call('batch.allow', { batch_id, approval_id: wait.id });
    else await askPerson(api, asking.run_id, wait, signal);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    unsubscribe();
  }
}

/**
 * Runs the batch, or follows the host that does, and takes over if that one ends. A signal lets go of the rows under
 * way, which the next command goes on with.
 */
export async function followBatch(api: Api, opened: Batch, order: Input<'batch.run'>): Promise<Batch> {
  const { batch_id } = order;
  const canAsk = process.stdin.isTTY && process.stderr.isTTY;
  const leaving = new AbortController();
  const dispose = onceSignalled(['SIGINT', 'SIGTERM', 'SIGHUP'], () => leaving.abort());
  const told = new Set<string>();
  let [lastLine, lineAt] = ['', 0];
  const show = (batch: Batch): void => {
    for (const note of batch.notes.filter((one) => !told.has(one))) {
      overwriteLine();
      tell(note);
      told.add(note);
    }
    const line = describeProgress(batch);
    if (!isUnderWay(batch)) return overwriteLine();
    if (process.stderr.isTTY) overwriteLine(line);
    else if (line !== lastLine && Date.now() - lineAt >= LINE_MS) {
      tell(line);
      [lastLine, lineAt] = [line, Date.now()];
    }
  };
  try {
    show(opened);
    let isOwn = false;
    const run = async (again?: typeof order.again): Promise<Batch> => {
      const { began, ...batch } = await api.call('batch.run', { ...order, again, unattended: !canAsk });
      isOwn ||= began;
      return batch;
    };
    let batch = await run(order.again);
    for (let isFollowing = true; ;) {
      if (isOwn || batch.state === 'pausing') isFollowing = false;
      if (leaving.signal.aborted && !isOwn) return batch;
      if (leaving.signal.aborted) await api.call('batch.pause', { batch_id, now: true });
      else if (canAsk)
        await askAboutRow(api, batch_id, leaving.signal).catch((error: unknown) =>
          // Any other failure is the end of the terminal's input.
          error instanceof ProblemError ? tell(describeProblem(error.problem)) : leaving.abort(),
        );
      // Counting the rows takes longer in a larger batch.
      await sleep(LOOK_MS + batch.counts.all / 100);
      batch = await api.call('batch.get', { batch_id });
      if (isFollowing && !isUnderWay(batch) && !batch.problem && !leaving.signal.aborted) batch = await run();
      show(batch);
      if (!isUnderWay(batch)) return batch;
    }
  } finally {
    dispose();
  }
}
