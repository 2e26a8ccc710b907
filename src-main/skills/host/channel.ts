import type { Problem, Result } from '../../protocol/problem';
import type { FromHost } from '../host-messages';

// Taken before any skill loads, since a skill may replace it.
const sendToRunner = process.send?.bind(process);
const waiting = new Map<number, (result: Result<unknown>) => void>();
let lastId = 0;

/** Problems that the runner reported, so that one which a skill does not catch keeps its code and hint. */
export const problems = new WeakMap<object, Problem>();

export function send(message: FromHost): void {
  sendToRunner?.(message);
}

/** Calls one of the runner's services. `T` is what that service gives. */
export async function ask<T>(method: string, args: unknown[]): Promise<T> {
  const id = ++lastId;
  const result = await new Promise<Result<unknown>>((resolve) => {
    send({ type: 'ask', id, method, args });
    waiting.set(id, resolve);
  });
  if (result.ok) return result.value as T;
  const error = Object.assign(new Error(result.problem.message), result.problem);
  problems.set(error, result.problem);
  throw error;
}

export function answer(id: number, result: Result<unknown>): void {
  waiting.get(id)?.(result);
  waiting.delete(id);
}
