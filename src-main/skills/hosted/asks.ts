import pLimit from 'p-limit';
import type { Problem } from '../../protocol/problem';
import { refuseAsks } from '../host/flood';
import type { FromHost } from './host-messages';

export type Ask = Extract<FromHost, { type: 'ask' }>;

/** These wait for nobody, so a few at a time are as quick as many, and their large answers do not pile up. */
const PROMPT = new Set([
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
const PROMPT_AT_ONCE = 16;
/** Those that have begun go on after the skill has ended, and its agent's next call waits behind them. */
const MODEL_CALLS_AT_ONCE = 32;
const OTHERS_AT_ONCE = 500;

/** What one host has asked. Only so much goes on to the engine at once; the rest waits its turn here. */
export class Asks {
  private readonly prompt = pLimit(PROMPT_AT_ONCE);
  private readonly model = pLimit(MODEL_CALLS_AT_ONCE);
  private readonly others = pLimit(OTHERS_AT_ONCE);
  private count = 0;
  private chars = 0;

  /** Gives the refusal, if too much is open. */
  add({ method, args }: Ask, answer: () => Promise<void>): Problem | undefined {
    const chars = JSON.stringify(args).length;
    const refusal = refuseAsks(this.count + 1, this.chars + chars);
    if (refusal) return refusal;
    this.count += 1;
    this.chars += chars;
    const line = PROMPT.has(method) ? this.prompt : method === 'model' ? this.model : this.others;
    void line(answer).finally(() => {
      this.count -= 1;
      this.chars -= chars;
    });
    return undefined;
  }
}
