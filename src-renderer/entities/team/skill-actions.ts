// Changes to who has which skill, which the library, the canvas and the inspector share.
import type { Agent } from '@protocol/team/team';
import { changeAgent, patched, unlessEmpty } from './edits';
import { editTeam } from './store';

export type SkillSettings = NonNullable<Agent['skill_settings']>[string];

/** The data type under which a skill's name is dragged. */
export const SKILL_DRAG = 'application/x-muster-skill';

export function updateAgent(id: string, change: (agent: Agent) => Partial<Agent>): void {
  editTeam((team) => {
    const agent = team.agents.find((one) => one.id === id);
    return agent ? changeAgent(team, id, change(agent)) : team;
  });
}

function withSettings(
  { skill_settings = {} }: Agent,
  name: string,
  settings?: SkillSettings,
): Partial<Agent> {
  return {
    skill_settings: unlessEmpty(patched(skill_settings, { [name]: settings && unlessEmpty(settings) })),
  };
}

export function giveSkill(agentId: string, name: string): void {
  updateAgent(agentId, ({ skills = [] }) => ({ skills: [...new Set([...skills, name])] }));
}

/** Its settings go with it, unless it stays on as the coordinator. */
export function takeSkill(agentId: string, name: string): void {
  updateAgent(agentId, (agent) => ({
    skills: unlessEmpty(agent.skills?.filter((one) => one !== name) ?? []),
    ...(agent.coordinator !== name && withSettings(agent, name)),
  }));
}

/** Takes it both as a skill and as the coordinator. */
export function removeSkill(agentId: string, name: string): void {
  updateAgent(agentId, ({ coordinator }) => (coordinator === name ? { coordinator: undefined } : {}));
  takeSkill(agentId, name);
}

export function setSkillSettings(agentId: string, name: string, settings: SkillSettings): void {
  updateAgent(agentId, (agent) => withSettings(agent, name, settings));
}
