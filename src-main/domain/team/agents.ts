import type { StepInput } from '../../protocol/events/step';
import { ACP_PROMPT } from '../../protocol/team/acp';
import { type Ability, Agent, DEFAULT_LIMITS, type Limits, Team } from '../../protocol/team/team';

export function limitsOf(team: Team): Limits {
  return { ...DEFAULT_LIMITS, ...team.limits };
}

export function nameOf(agent: Pick<Agent, 'id' | 'name'>): string {
  return agent.name?.trim() || agent.id;
}

/** The skills that an agent needs: those it lists, and its coordinator. */
export function skillsOf({ skills = [], coordinator }: Agent): string[] {
  return [...new Set(coordinator ? [...skills, coordinator] : skills)];
}

/** Whether an agent may ask others than those it has an edge to. */
export function asksWithoutEdge(agent: Agent): boolean {
  return agent.reach === 'registry' || hasAbility(agent, 'other_teams');
}

export function hasAbility(agent: Agent, ability: Ability): boolean {
  return agent.abilities?.includes(ability) ?? false;
}

/** Only an agent that Muster prompts itself is given the team's notes. */
export function canKeepMemory(agent: Agent): boolean {
  return !hasOwnModel(agent) && agent.coordinator === undefined && agent.team === undefined;
}

/** A lead that lists none has `memory`. */
export function abilitiesOf({ lead }: Pick<Team, 'lead'>, agent: Agent): Ability[] {
  return agent.abilities ?? (agent.id === lead && canKeepMemory(agent) ? ['memory'] : []);
}

/** Whether its tasks go to a program that brings its own model, and that Muster does not prompt call by call. */
export function hasOwnModel(agent: Agent): boolean {
  return agent.remote === true || agent.acp !== undefined || isStandIn(agent);
}

/** Whether a program does the agent's work by itself, and only reports its calls. None can be answered in its place. */
export function onlyReports(agent: Agent | undefined): boolean {
  return agent?.acp !== undefined;
}

/** Whether a step has an agent's model, or else such a program, write its next reply. */
export function isPromptStep(input: StepInput | undefined): boolean {
  return input?.kind === 'model' || input?.name === ACP_PROMPT;
}

/** Whether an agent only passes its tasks to one outside the team. */
export function isStandIn(agent: { a2a?: unknown; stands_for?: string } | undefined): boolean {
  return agent?.a2a !== undefined || agent?.stands_for !== undefined;
}
