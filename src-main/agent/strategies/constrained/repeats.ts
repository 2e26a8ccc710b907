import { askOf } from '../../../domain/run/same-call';
import type { ToolCall } from '../../../protocol/team/model';
import { ASK, VOTE } from '../../tools/names';
import type { Done } from '../../tools/progress';
import { foundNothing, succeeded } from '../../tools/results';
import type { Toolbox } from '../../tools/toolbox';
import { mustReadFirst } from './read-first';

const keyOf = (call: ToolCall): string => askOf(call).signature;

/**
 * A small model that has what it needs often says its calls again. A call that succeeded or found nothing is not
 * made again until other work has been done: the same review after a new fix is no repeat.
 */
export class Repeats {
  private readonly made = new Set<string>();
  private settled = new Set<string>();
  private dropped: string[] = [];
  private roundsLearned = 0;

  constructor(private readonly toolbox: Toolbox) {}

  without(calls: ToolCall[]): ToolCall[] {
    const { rounds } = this.toolbox.progress;
    for (const round of rounds.slice(this.roundsLearned)) this.learn(round);
    this.roundsLearned = rounds.length;
    const distinct = new Map(calls.map((call) => [keyOf(this.toolbox.meaningOf(call)), call]));
    this.dropped = [...distinct.keys()].filter((key) => this.settled.has(key));
    for (const key of this.dropped) distinct.delete(key);
    return [...distinct.values()];
  }

  private learn(round: Done[]): void {
    const done = round.filter(({ outcome }) => succeeded(outcome));
    if (done.some((call) => !this.made.has(keyOf(call)))) this.settled = new Set(this.dropped);
    for (const call of done) {
      this.made.add(keyOf(call));
      // A skill that ran beside others may have seen their work half done, and other tools watch what changes.
      const alone = round.length === 1 || this.toolbox.progress.planned;
      if (call.name === ASK || call.name === VOTE || (call.skill && alone)) this.settled.add(keyOf(call));
    }
    // The same read will now bring another text.
    if (round.some(mustReadFirst)) this.settled.clear();
    for (const call of round) if (foundNothing(call.outcome)) this.settled.add(keyOf(call));
  }
}
