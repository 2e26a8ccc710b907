// What a failed run shows by itself about who is at fault. A small model that is asked names the first agent that it read of.
import { resolveAgent } from '../../../domain/names';
import type { RunState } from '../../../domain/run/run-state';
import type { Case } from '../checks/cases';
import { hopsOf } from '../checks/expectations';
import { ownReply } from './trace-text';

/** The agents that the case wanted asked, and that nobody asked. */
export function passedOver(state: RunState, { check }: Case): string[] {
  const asked = hopsOf(state).map(({ to }) => to);
  return (check.expect.asks ?? []).flatMap(({ to }) => {
    const agent = resolveAgent(to, [...state.agents.values()]);
    return agent.ok && !asked.includes(agent.value.id) ? agent.value.id : [];
  });
}

/** The agent whose own words the team's answer is. Others may have passed them on. */
export function authorOf({ tasks, finished }: RunState): string | undefined {
  const answer = finished?.answer;
  return answer ? [...tasks.values()].findLast((task) => ownReply(task) === answer)?.agentId : undefined;
}
