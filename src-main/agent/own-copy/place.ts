// Where a coder's steps work.
import type { SkillSetup } from '../../protocol/team/skill';
import type { TaskConnection } from '../task-connection';

export const IN_OWN_COPY = "It works in a copy of the folder, which is merged when the coder's task is done.";

/** The setup for a step that works in a coder's copy. A step that `changes` something may be the one that gets it. */
export async function setupInCopy(
  connection: TaskConnection,
  step_id: string,
  changes: boolean,
): Promise<SkillSetup | undefined> {
  return (
    (connection.brief.may_copy && (await connection.call('place_step', { step_id, changes }))) || undefined
  );
}
