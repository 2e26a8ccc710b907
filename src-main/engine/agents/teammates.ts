// Whom an agent may ask, as its brief describes them.
import type { RunState } from '../../domain/run/run-state';
import { isStandIn, nameOf, skillsOf } from '../../domain/team/agents';
import type { Teammate } from '../../protocol/frames/agent';
import type { Agent } from '../../protocol/team/team';

const CHANGING_SKILLS = ['write_file', 'edit_file', 'run_command', 'run_test', 'write_tests'];

/** A user's own skill is not loaded to find out what it does, and counts as a lookup. */
function workOf(state: RunState, agent: Agent): Teammate['work'] {
  const skills = skillsOf(agent);
  if (skills.some((name) => CHANGING_SKILLS.includes(name))) return 'acts';
  if (skills.length > 0) return 'looks_up';
  const asksOthers =
    state.edgesFrom(agent.id, 'delegate').length + state.edgesFrom(agent.id, 'handoff').length > 0;
  return asksOthers || agent.remote || isStandIn(agent) ? 'acts' : 'writes';
}

export function teammates(state: RunState, from: string, kind: 'delegate' | 'handoff'): Teammate[] {
  const byTarget = new Map(state.edgesFrom(from, kind).map((edge) => [edge.to, edge]));
  return [...byTarget].map(([id, { required, share_context }]) => {
    const agent = state.agents.get(id) ?? { id };
    return {
      id,
      name: nameOf(agent),
      description: agent.description?.trim() ?? '',
      skills: agent.skills ?? [],
      required: kind === 'delegate' && required,
      share_context,
      work: workOf(state, agent),
      outside: agent.remote || isStandIn(agent) || undefined,
    };
  });
}
