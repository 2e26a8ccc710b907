import type { Brief } from '../../../protocol/frames/agent';
import type { Subteam } from '../../../protocol/team/subteam';
import type { Agent, Team } from '../../../protocol/team/team';
import { isBatchChat } from '../../batches';
import { type RunState, listOf } from '../../run/run-state';
import { type Task, chainOf } from '../../run/task';
import { abilitiesOf, canKeepMemory } from '../../team/agents';
import { subteamOf } from '../../team/subteams';
import { givesResult } from '../../team/vias';
import { hasForeignPrompt } from '../triggers/kinds';

/** The agents of an inner team have no part in the outer team's memory. */
export function keepsMemory(place: { team: Team; subteams?: Subteam[] }, agent: Agent): boolean {
  return (
    canKeepMemory(agent) && !subteamOf(place, agent.id) && abilitiesOf(place.team, agent).includes('memory')
  );
}

/** Whoever answers the user in the place of an agent with the ability must honour the notes too. */
export function memoryFor({ start, agents }: RunState, task: Task): Brief['memory'] {
  const agent = agents.get(task.agentId);
  if (!start.memory || !agent || !canKeepMemory(agent)) return undefined;
  // Without tools, a typed result takes one call, which the server holds to the schema. Whoever calls a webhook or
  // the API, or writes a batch's row, must neither plant a note nor search the user's chats.
  const onlyReads =
    (agent.output && !agent.abilities) || hasForeignPrompt(start) || isBatchChat(start.chat_id);
  if (keepsMemory(start, agent)) return onlyReads ? { ...start.memory, read_only: true } : start.memory;
  const chain = chainOf(task);
  const first = agents.get(chain.at(-1)?.agentId ?? '');
  const answers = chain.every(givesResult);
  return answers && first && keepsMemory(start, first) ? { ...start.memory, read_only: true } : undefined;
}

export const memoryChangesOf = listOf('memory_changed');
