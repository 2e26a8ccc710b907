// What a fork may take from the team as it is now. Its agents, edges and skills stay as they were pinned, because
// the reused steps were chosen among those.
import { describeMoney } from '../../../domain/money';
import { limitsOf, nameOf, skillsOf } from '../../../domain/team/agents';
import { mergeModel } from '../../../domain/team/model-layers';
import type { Limits, ModelSettings, Team } from '../../../protocol/team/team';

export interface Setup {
  team: Team;
  default_model: ModelSettings;
}

/** JSON with its keys in order, so that moving a line in the file is no change. */
function canonical(value: unknown): string {
  return JSON.stringify(value, (_key, part: unknown) =>
    typeof part === 'object' && part !== null && !Array.isArray(part)
      ? Object.fromEntries(Object.entries(part).toSorted(([a], [b]) => a.localeCompare(b)))
      : part,
  );
}

export function withCurrent({ team }: Setup, current: Setup): Setup {
  const now = new Map(current.team.agents.map((agent) => [agent.id, agent]));
  const agents = team.agents.map((agent) => {
    const { instructions, description, model } = now.get(agent.id) ?? agent;
    return { ...agent, instructions, description, model };
  });
  const { model, spending_limit, limits } = current.team;
  return {
    team: { ...team, agents, model, spending_limit, limits },
    default_model: current.default_model,
  };
}

/** How the instructions, models and limits of `after` differ from those of `before`. */
export function settingChanges(before: Setup, after: Setup): string[] {
  const earlier = new Map(before.team.agents.map((agent) => [agent.id, agent]));
  const agents = after.team.agents.flatMap((agent) => {
    const was = earlier.get(agent.id);
    if (!was) return [];
    const from = mergeModel(before.default_model, before.team.model, was.model);
    const to = mergeModel(after.default_model, after.team.model, agent.model);
    const parts = [
      was.instructions !== agent.instructions && 'instructions',
      was.description !== agent.description && 'description',
      from.name === to.name
        ? canonical(from) !== canonical(to) && 'model settings'
        : `model ${from.name ?? 'default'} → ${to.name ?? 'default'}`,
    ].filter(Boolean);
    return parts.length > 0 ? [`${nameOf(agent)}: ${parts.join(', ')}`] : [];
  });
  const [from, to] = [limitsOf(before.team), limitsOf(after.team)];
  const limits = (Object.keys({ ...from, ...to }) as (keyof Limits)[]).filter(
    (key) => canonical(from[key]) !== canonical(to[key]),
  );
  const [had, has] = [before, after].map(({ team: { spending_limit: limit } }) =>
    limit ? describeMoney(limit) : 'none',
  );
  const spending = had === has ? [] : [`spending_limit: ${had} → ${has}`];
  return [
    ...agents,
    ...limits.map((key) => `${key}: ${from[key] ?? 'none'} → ${to[key] ?? 'none'}`),
    ...spending,
  ];
}

/** Whether the teams differ in who is there, who may ask whom, or what they can use. */
export function isReshaped(before: Team, after: Team): boolean {
  const shape = ({ agents, edges }: Team): string =>
    canonical([
      agents
        .map((agent) => canonical([agent.id, skillsOf(agent), agent.abilities ?? [], agent.reach]))
        .toSorted(),
      edges.map(canonical).toSorted(),
    ]);
  return shape(before) !== shape(after);
}
