// Changes to who has which skill, which the library, the canvas and the inspector share.
import type { Agent, McpServer } from '@protocol/team/team';
import { editTeam, teamPath, useTeam } from './team';
import { changeAgent, inOldPlaces, patched, unlessEmpty } from './team-edits';
import { toast } from './toasts';

export type SkillSettings = NonNullable<Agent['skill_settings']>[string];

/** The data type under which a skill's name is dragged. */
export const SKILL_DRAG = 'application/x-muster-skill';

function editAgent(id: string, change: (agent: Agent) => Partial<Agent>): void {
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
  editAgent(agentId, ({ skills = [] }) => ({ skills: [...new Set([...skills, name])] }));
}

/** Its settings go with it, unless it stays on as the coordinator. */
export function takeSkill(agentId: string, name: string): void {
  editAgent(agentId, (agent) => ({
    skills: unlessEmpty(agent.skills?.filter((one) => one !== name) ?? []),
    ...(agent.coordinator !== name && withSettings(agent, name)),
  }));
}

export function setSkillSettings(agentId: string, name: string, settings: SkillSettings): void {
  editAgent(agentId, (agent) => withSettings(agent, name, settings));
}

export function setRelay(agentId: string, on: boolean): void {
  editAgent(agentId, () => ({ relay: on || undefined }));
}

export function setVerify(agentId: string, verify: string | undefined): void {
  editAgent(agentId, () => ({ verify }));
}

export function setCoordinator(agentId: string, coordinator: string | undefined): void {
  editAgent(agentId, () => ({ coordinator }));
}

export function changeServers(change: Record<string, McpServer | undefined>): void {
  editTeam((team) => patched(team, { mcp_servers: unlessEmpty(patched(team.mcp_servers ?? {}, change)) }));
}

function withKeysBack<Value>(
  now: Record<string, Value> = {},
  before: Record<string, Value> = {},
  keys: string[] = [],
): Record<string, Value> | undefined {
  const entries = Object.entries(before);
  const back = entries.filter(([key]) => keys.includes(key) && !Object.hasOwn(now, key));
  return unlessEmpty(Object.fromEntries(inOldPlaces(Object.entries(now), entries, back, ([key]) => key)));
}

/** `tools` are the names that its tools go by, which agents lose with it. */
export function removeServer(name: string, tools: string[]): void {
  const path = teamPath();
  const { agents, mcp_servers } = useTeam.getState().team;
  const held = agents.flatMap(({ id, skills = [] }) =>
    skills
      .filter((skill) => skill === name || skill.startsWith(`${name}.`) || tools.includes(skill))
      .map((skill) => ({ id, skill })),
  );
  changeServers({ [name]: undefined });
  for (const { id, skill } of held) takeSkill(id, skill);
  function undo(): void {
    if (teamPath() !== path) return;
    editTeam((team) => patched(team, { mcp_servers: withKeysBack(team.mcp_servers, mcp_servers, [name]) }));
    for (const { id, skills: before = [], skill_settings } of agents) {
      const lost = held.filter((one) => one.id === id).map(({ skill }) => skill);
      if (lost.length === 0) continue;
      editAgent(id, ({ skills = [], skill_settings: now }) => ({
        skills: inOldPlaces(
          skills,
          before,
          lost.filter((skill) => !skills.includes(skill)),
          String,
        ),
        skill_settings: withKeysBack(now, skill_settings, lost),
      }));
    }
  }
  toast({ text: `Removed the server ${name}.`, action: { label: 'Undo', run: undo } });
}
