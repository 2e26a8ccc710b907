import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/**
 * The SQLite binding cannot finalise a statement, so a closed connection keeps its files open until its statements
 * are collected. That is harmless unless the files are to be moved, which Windows then refuses. Call this first.
 */
export async function finishClosing(): Promise<void> {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as () => void;
  await nextTurn();
  collect();
  await nextTurn();
}
