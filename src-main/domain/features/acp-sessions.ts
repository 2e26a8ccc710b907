// The sessions of outside coding agents, as the journal has them.
import type { Work } from '../../protocol/events/events';
import type { Step } from '../../protocol/events/step';
import { ACP_SESSION, AcpSession } from '../../protocol/team/acp';
import type { RunState } from '../run/run-state';
import type { Task } from '../run/task';

/** A review or a vote gets a session of its own, so that it judges only what is before it. */
export const keepsSession = ({ via }: Task): boolean => via !== 'review' && via !== 'vote';

export function lastSessionIn(steps: Step[]): AcpSession | undefined {
  const { outcome } =
    steps.findLast(
      ({ input, outcome: ended }) =>
        input?.kind === 'tool' && !input.skill && input.name === ACP_SESSION && ended?.kind === 'result',
    ) ?? {};
  return outcome?.kind === 'result' ? AcpSession.safeParse(outcome.result).data : undefined;
}

/** The session that each agent has used last in this run. */
export function sessionsOf({ tasks, agents }: RunState): NonNullable<Work['sessions']> {
  const latest = new Map<string, AcpSession>();
  for (const task of tasks.values()) {
    const session =
      agents.get(task.agentId)?.acp && keepsSession(task) && lastSessionIn([...task.steps.values()]);
    if (session) latest.set(task.agentId, session);
  }
  return [...latest].map(([agent_id, session]) => ({ agent_id, session }));
}
