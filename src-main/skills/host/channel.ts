import type { LogLine } from '../../protocol/frames/registry';
import { MAX } from '../../protocol/limits';
import type { Problem, Result } from '../../protocol/problem';
import type { FromHost } from '../hosted/host-messages';
import { ASK_TOO_LARGE, refuseAsks } from './flood';

// Taken before any skill loads, since a skill may replace it.
const sendToRunner = process.send?.bind(process);
const waiting = new Map<number, (result: Result<unknown>) => void>();
let waitingChars = 0;
let unsentLines = 0;
let lastId = 0;

/** Problems that the runner reported, so that one which a skill does not catch keeps its code and hint. */
export const problems = new WeakMap<object, Problem>();

export function send(message: FromHost): void {
  sendToRunner?.(message);
}

/** A loop that never yields lets nothing leave, so lines are left out here as well as in the runner. */
export function log(text: string, level: LogLine['level'] = 'info'): void {
  if (unsentLines > MAX.logLinesPerSecond) return;
  unsentLines += 1;
  sendToRunner?.({ type: 'log', level, text: String(text).slice(0, MAX.logLineChars) }, () => unsentLines--);
}

function errorOf(cause: Problem): Error {
  const error = Object.assign(new Error(cause.message), cause);
  problems.set(error, cause);
  return error;
}

/**
 * Calls one of the runner's services. `T` is what that service gives. Past a limit it throws, where a rejection
 * would not stop a loop that awaits nothing.
 */
export function ask<T>(method: string, args: unknown[]): Promise<T> {
  const chars = JSON.stringify(args).length;
  const refusal = chars > MAX.frameBytes ? ASK_TOO_LARGE : refuseAsks(waiting.size + 1, waitingChars + chars);
  if (refusal) throw errorOf(refusal);
  const id = ++lastId;
  waitingChars += chars;
  return new Promise((resolve, reject) => {
    waiting.set(id, (result) => {
      waitingChars -= chars;
      if (result.ok) resolve(result.value as T);
      else reject(errorOf(result.problem));
    });
    send({ type: 'ask', id, method, args });
  });
}

export function answer(id: number, result: Result<unknown>): void {
  waiting.get(id)?.(result);
  waiting.delete(id);
}
