import pLimit from 'p-limit';
import type { Problem } from '../../protocol/problem';
import { OpenCalls } from '../host/open-calls';
import type { FromHost } from './host-messages';

export type ContextCall = Extract<FromHost, { type: 'ask' }>;

/** These wait for nobody, so a few at a time are as quick as many, and their large answers do not pile up. */
const QUICK = new Set([
  'readNotes',
  'writeNote',
  'check',
  'resolve',
  'file',
  'list',
  'read',
  'readBytes',
  'shown',
]);
const QUICK_AT_ONCE = 16;
/** Those that have begun go on after the skill has ended, and its agent's next call waits behind them. */
const MODEL_CALLS_AT_ONCE = 32;
const OTHERS_AT_ONCE = 500;

/** One host's calls to its context. Only so much goes on to the engine at once; the rest waits its turn here. */
export class CallQueue {
  private readonly quick = pLimit(QUICK_AT_ONCE);
  private readonly model = pLimit(MODEL_CALLS_AT_ONCE);
  private readonly others = pLimit(OTHERS_AT_ONCE);
  private readonly open = new OpenCalls();

  /** Gives the refusal, if too much is open. */
  add({ method, args }: ContextCall, answer: () => Promise<void>): Problem | undefined {
    const chars = JSON.stringify(args).length;
    const refusal = this.open.add(chars);
    if (refusal) return refusal;
    const line = QUICK.has(method) ? this.quick : method === 'model' ? this.model : this.others;
    void line(answer).finally(() => this.open.remove(chars));
    return undefined;
  }
}
