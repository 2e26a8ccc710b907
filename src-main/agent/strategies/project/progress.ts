// Keeps the lead's plan true as a routine goes. No model writes it, and the user is told so.
import { planAt } from '../../../domain/features/plans';
import { hasAbility } from '../../../domain/team/agents';
import type { Stage } from '../../../protocol/events/plan';
import type { TaskConnection } from '../../task-connection';

/** `next` is the step that follows. Where the journal has that, this was shown before a restart. */
export async function showStage(connection: TaskConnection, stage: Stage, next = ''): Promise<void> {
  if (!connection.recorded(next)) await connection.call('set_stage', { stage });
}

export async function showParts(
  connection: TaskConnection,
  parts: string[],
  done: number,
  next: string[] = [],
): Promise<void> {
  if (hasAbility(connection.brief.agent, 'plan') && !next.some((id) => connection.recorded(id)))
    await connection.call('set_plan', { steps: planAt(parts, done, 'request') });
}
