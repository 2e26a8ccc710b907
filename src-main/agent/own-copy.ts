// A coder's side of working in a copy of its own: where each call works, and the merge before its task ends.
import { ProblemError, fail } from '../domain/problem';
import { someOf } from '../domain/words/figures';
import { CONFLICT_MARKERS, type Landing, MERGE, type MergeResult, SET_ASIDE } from '../protocol/frames/own-copy';
import type { SkillSetup } from '../protocol/team/skill';
import type { TaskConnection } from './task-connection';
import type { Verifier } from './verifier';

/** How often conflicts go back to the agent. */
const MOST_SENT_BACK = 5;
/** How often its work is verified again because others' changes have come in. */
const MOST_VERIFIED_AGAIN = 3;
const MOST_NAMED = 30;

export const IN_OWN_COPY = "It works in a copy of the folder, which is merged when the coder's task is done.";

/** The setup for a step that works in a coder's copy. A step that `changes` something may be the one that gets it. */
export async function setupInCopy(
  connection: TaskConnection,
  step_id: string,
  changes: boolean,
): Promise<SkillSetup | undefined> {
  return (connection.brief.may_copy && (await connection.call('place_step', { step_id, changes }))) || undefined;
}

function describeConflicts(conflicts: string[]): string {
  const marked = conflicts.filter((path) => !path.endsWith(SET_ASIDE));
  const aside = conflicts.filter((path) => path.endsWith(SET_ASIDE));
  const { own, between, other } = CONFLICT_MARKERS;
  return [
    'The work is not done: somebody else has changed the same files, and their changes are now in your copy.',
    marked.length > 0 &&
      `Read ${someOf(marked, MOST_NAMED)} again. Each conflict has your lines after "${own}", and theirs between "${between}" and "${other}". Put lines that do what both meant in its place, without those three markers.`,
    aside.length > 0 &&
      `Your side of a file that could not be merged is in ${someOf(aside, MOST_NAMED)}. The file without that ending is as they left it. Make it what both meant, and delete the ${SET_ASIDE} file.`,
  ]
    .filter(Boolean)
    .join('\n');
}

async function merge(connection: TaskConnection, step_id: string, landing: Landing): Promise<MergeResult> {
  const result = await connection.call('merge_copy', { step_id, landing });
  if (result.left?.length) await connection.warn('not_merged', `Not all of its own copy was merged. ${result.left.join(' ')}`);
  return result;
}

/** A handoff ends the task, so whoever takes it over must find its changes. */
export async function mergeBeforeHandoff(connection: TaskConnection, step_id: string): Promise<void> {
  if (!connection.brief.may_copy || !(await connection.call('needs_merge', { step_id }))) return;
  const { conflicts } = await merge(connection, step_id, 'always');
  if (conflicts.length > 0) fail('invalid_call', describeConflicts(conflicts));
}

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
      const { conflicts, came, merged } = await this.step(idOf(round), isLast ? 'always' : round === 0 ? 'never' : 'if_nothing_came');
      if (merged) return undefined;
      if (came > 0) verifier?.outdate(idOf(round));
      if (conflicts.length > 0 && this.sentBack++ === MOST_SENT_BACK)
        fail('not_merged', `Its changes to ${someOf(conflicts)} still conflict with somebody else's, so none was merged.`);
      const objection = conflicts.length > 0 ? describeConflicts(conflicts) : await verifier?.objection(changes);
      if (objection !== undefined) return objection;
    }
  }

  private async step(stepId: string, landing: Landing): Promise<MergeResult> {
    const { connection } = this;
    const outcome = await connection.step(stepId, { kind: 'tool', name: MERGE, arguments: { landing }, by_engine: true }, async () => ({
      kind: 'result',
      result: await merge(connection, stepId, landing),
    }));
    if (outcome.kind === 'error') throw new ProblemError(outcome.problem);
    return Object(outcome).result as MergeResult;
  }
}
