// Edges are permissions. These rules hold whatever a model was told or a skill tries.
import { listAgents, resolveAgent } from '../../../domain/names';
import { ProblemError, problem } from '../../../domain/problem';
import { type RunState, membersOf } from '../../../domain/run/run-state';
import { hasAbility, isStandIn } from '../../../domain/team/agents';
import { innerId, subteamOf } from '../../../domain/team/subteams';
import type { Via } from '../../../protocol/events/events';
import { USER } from '../../../protocol/hiacp';
import type { Problem } from '../../../protocol/problem';
import type { Ability, Agent } from '../../../protocol/team/team';

export function reachable(state: RunState, agentId: string, kind: 'delegate' | 'handoff'): Agent[] {
  const ids = new Set(state.edgesFrom(agentId, kind).map(({ to }) => to));
  if (kind === 'delegate' && state.agents.get(agentId)?.reach === 'registry') {
    const own = subteamOf(state.start, agentId);
    return membersOf(state).filter(
      ({ id }) => id !== agentId && (ids.has(id) || subteamOf(state.start, id) === own),
    );
  }
  return [...ids].flatMap((id) => state.agents.get(id) ?? []);
}

/** Looks first among those whom the sender may ask. Anyone else is found too, so that the refusal can say why. */
export function resolveReceiver(
  state: RunState,
  sender: string,
  name: string,
  kind: 'delegate' | 'handoff',
): string {
  // Instructions and skills know an inner team's agents by the ids in its own file.
  const own = subteamOf(state.start, sender);
  if (own && state.agents.has(innerId(own.node, name))) return innerId(own.node, name);
  if (name === USER || state.agents.has(name)) return name;
  const near = resolveAgent(name, reachable(state, sender, kind));
  if (near.ok) return near.value.id;
  const far = near.problem.code === 'unknown_agent' ? resolveAgent(name, membersOf(state)) : near;
  if (far.ok) return far.value.id;
  throw new ProblemError(near.problem);
}

export function checkAbility(state: RunState, agentId: string, ability: Ability): Problem | undefined {
  const agent = state.agents.get(agentId);
  if (agent && hasAbility(agent, ability)) return undefined;
  return problem('not_permitted', `${state.nameOf(agentId)} does not have the "${ability}" ability.`, {
    hint: "Add it to the agent's abilities.",
  });
}

export function checkPermission(
  state: RunState,
  sender: string,
  receiver: string,
  via: Via,
): Problem | undefined {
  if (via === 'question')
    return isStandIn(state.agents.get(sender)) ? undefined : checkAbility(state, sender, 'ask_user');
  const helper = state.helpers.get(receiver);
  if (via === 'helper' && helper?.parent === sender && !helper.left) return undefined;
  const lacking = via === 'vote' ? checkAbility(state, sender, 'vote') : undefined;
  if (state.outsiders.has(receiver)) return lacking ?? checkAbility(state, sender, 'other_teams');
  const kind = via === 'handoff' ? 'handoff' : 'delegate';
  const allowed = reachable(state, sender, kind);
  if (lacking || allowed.some(({ id }) => id === receiver)) return lacking;
  const verb = kind === 'handoff' ? 'hand off to' : 'ask';
  return problem(
    'not_permitted',
    `${state.nameOf(sender)} may not ${verb} ${state.nameOf(receiver)}. It may ${verb}: ${listAgents(allowed) || 'nobody'}.`,
    { hint: `Draw a ${kind} edge between them to allow it.` },
  );
}
