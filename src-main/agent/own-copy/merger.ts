import { ProblemError, fail } from '../../domain/problem';
import { someOf } from '../../domain/words/figures';
import { type Landing, MERGE, type MergeResult } from '../../protocol/frames/own-copy';
import type { TaskConnection } from '../task-connection';
import type { Verifier } from '../verifier';
import { describeConflicts, merge } from './merge';

/** How often conflicts go back to the agent. */
const MOST_SENT_BACK = 5;
/** How often its work is verified again because others' changes have come in. */
const MOST_VERIFIED_AGAIN = 3;

/** Holds an answer back until its task's copy, if it has one, is verified together with others' changes, and merged. */
export class Merger {
  private sentBack = 0;

  constructor(private readonly connection: TaskConnection) {}

  /**
   * What to tell the agent, or undefined if its work is in the workspace. `place` names the answer within its task, and
   * `isPast` says that the journal goes on beyond it. `changes` is for the verifier.
   */
  async objection(
    place: number,
    isPast: boolean,
    verifier: Verifier | undefined,
    changes: number,
  ): Promise<string | undefined> {
    const { connection } = this;
    const idOf = (round: number): string => `${MERGE}${place}.${round}`;
    const hasCopy =
      connection.recorded(idOf(0)) ??
      (connection.brief.may_copy && !isPast && (await connection.call('needs_merge', { step_id: idOf(0) })));
    if (!hasCopy) return verifier?.objection(changes);
    for (let round = 0; ; round++) {
      const isLast = !verifier || round > MOST_VERIFIED_AGAIN;
      const { conflicts, came, merged } = await this.step(
        idOf(round),
        isLast ? 'always' : round === 0 ? 'never' : 'if_nothing_came',
      );
      if (merged) return undefined;
      if (came > 0) verifier?.outdate(idOf(round));
      if (conflicts.length > 0 && this.sentBack++ === MOST_SENT_BACK)
        fail(
          'not_merged',
          `Its changes to ${someOf(conflicts)} still conflict with somebody else's, so none was merged.`,
        );
      const objection =
        conflicts.length > 0 ? describeConflicts(conflicts) : await verifier?.objection(changes);
      if (objection !== undefined) return objection;
    }
  }

  private async step(stepId: string, landing: Landing): Promise<MergeResult> {
    const { connection } = this;
    const outcome = await connection.step(
      stepId,
      { kind: 'tool', name: MERGE, arguments: { landing }, by_engine: true },
      async () => ({
        kind: 'result',
        result: await merge(connection, stepId, landing),
      }),
    );
    if (outcome.kind === 'error') throw new ProblemError(outcome.problem);
    return Object(outcome).result as MergeResult;
  }
}
