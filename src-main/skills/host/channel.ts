import type { LogLine } from '../../protocol/frames/registry';
import { MAX } from '../../protocol/limits';
import type { Problem } from '../../protocol/problem';
import { Requests } from '../../rpc/requests';
import type { FromHost } from '../hosted/host-messages';
import { CALL_TOO_LARGE, OpenCalls } from './open-calls';

// Taken before any skill loads, since a skill may replace it.
const sendToRunner = process.send?.bind(process);
export const requests = new Requests();
const open = new OpenCalls();
let unsentLines = 0;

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
  const refusal = chars > MAX.frameBytes ? CALL_TOO_LARGE : open.add(chars);
  if (refusal) throw errorOf(refusal);
  const reply = requests.send((id) => send({ type: 'ask', id, method, args }));
  return reply.then((result) => {
    open.remove(chars);
    if (!result.ok) throw errorOf(result.problem);
    return result.value as T;
  });
}
