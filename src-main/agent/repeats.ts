import type { ToolCall } from '../protocol/model';
import type { StepOutcome } from '../protocol/step';
import { foundNothing, succeeded } from './results';
import { ASK } from './team-tools';
import type { Toolbox } from './toolbox';

const keyOf = (call: ToolCall): string => JSON.stringify(call);

/**
 * A small model that has what it needs often says its calls again, in place of `answer`. A call that succeeded or
 * found nothing is not made again until other work has been done: the same review after a new fix is no repeat.
 */
export class Repeats {
  private readonly made = new Set<string>();
  private settled = new Set<string>();
  private dropped: string[] = [];

  constructor(private readonly toolbox: Toolbox) {}

  without(calls: ToolCall[]): ToolCall[] {
    const distinct = new Map(calls.map((call) => [keyOf(call), call]));
    this.dropped = [...distinct.keys()].filter((key) => this.settled.has(key));
    for (const key of this.dropped) distinct.delete(key);
    return [...distinct.values()];
  }

  learn(calls: ToolCall[], outcomes: StepOutcome[]): void {
    const done = calls.filter((_, at) => outcomes[at] && succeeded(outcomes[at]));
    if (done.some((call) => !this.made.has(keyOf(call)))) this.settled = new Set(this.dropped);
    for (const call of done) {
      this.made.add(keyOf(call));
      if (this.settles(call, calls.length)) this.settled.add(keyOf(call));
    }
    for (const [at, call] of calls.entries())
      if (outcomes[at] && foundNothing(outcomes[at])) this.settled.add(keyOf(call));
  }

  /** A skill that ran beside others may have seen their work half done, and other tools watch what changes. */
  private settles(call: ToolCall, inRound: number): boolean {
    const { name } = this.toolbox.meaningOf(call);
    return name === ASK || (inRound === 1 && this.toolbox.skill(name).ok);
  }
}
