import { type Ask, askOf, repeatsOf } from '../../../domain/run/same-call';
import type { ToolCall } from '../../../protocol/team/model';
import { ASK, VOTE } from '../../tools/names';
import type { Done } from '../../tools/progress';
import { foundNothing, succeeded } from '../../tools/results';
import type { Toolbox } from '../../tools/toolbox';
import { mustReadFirst } from './read-first';

interface Made extends Ask {
  /** With it, the task did other work, after which an earlier call may give another result. */
  isNews: boolean;
  /** Made again now, it would give the same. */
  isSettled: boolean;
}

/**
 * A small model that has what it needs often says its calls again. Where the engine's guard allows a second try, this
 * allows none: a call that succeeded or found nothing is left out until other work has been done.
 */
export class Repeats {
  private readonly made: Made[] = [];
  private readonly succeeded = new Set<string>();
  private dropped: Ask[] = [];
  private roundsLearned = 0;

  constructor(private readonly toolbox: Toolbox) {}

  without(calls: ToolCall[]): ToolCall[] {
    const { rounds } = this.toolbox.progress;
    for (const round of rounds.slice(this.roundsLearned)) this.learn(round);
    this.roundsLearned = rounds.length;
    const asked = calls.map((call) => ({ ...askOf(this.toolbox.meaningOf(call)), call }));
    const distinct = [...new Map(asked.map((one) => [one.signature, one])).values()];
    this.dropped = distinct.filter((ask) =>
      repeatsOf(ask, this.made, ({ isNews }) => isNews).same.some(({ isSettled }) => isSettled),
    );
    return distinct.filter((one) => !this.dropped.includes(one)).map(({ call }) => call);
  }

  /** A round counts as one piece of work, with the calls that were left out of it. */
  private learn(round: Done[]): void {
    const done = round.filter(({ outcome }) => succeeded(outcome)).map((call) => askOf(call).signature);
    // The same read will now bring another text.
    const readsAgain = round.some(mustReadFirst);
    const isNews = readsAgain || done.some((signature) => !this.succeeded.has(signature));
    for (const signature of done) this.succeeded.add(signature);
    // A skill that ran beside others may have seen their work half done, and other tools watch what changes.
    const alone = round.length === 1 || this.toolbox.progress.planned;
    const settles = ({ name, skill, outcome }: Done): boolean =>
      foundNothing(outcome) ||
      (succeeded(outcome) &&
        !readsAgain &&
        (name === ASK || name === VOTE || (skill !== undefined && alone)));
    this.made.push(
      ...round.map((call, at) => ({ ...askOf(call), isNews: isNews && at === 0, isSettled: settles(call) })),
      ...this.dropped.map((ask) => ({ ...ask, isNews: false, isSettled: !readsAgain })),
    );
  }
}
