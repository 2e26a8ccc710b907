import type { McpServer } from '@protocol/team/team';
import { inOldPlaces, patched, unlessEmpty } from '../../entities/team/edits';
import { takeSkill, updateAgent } from '../../entities/team/skill-actions';
import { editTeam, teamPath, useTeam } from '../../entities/team/store';
import { toast } from '../../ui/overlays/toasts';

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
      updateAgent(id, ({ skills = [], skill_settings: now }) => ({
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
