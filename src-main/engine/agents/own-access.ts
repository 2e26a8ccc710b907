import { skillsOf } from '../../domain/team/agents';
import type { SkillAccess } from '../../protocol/frames/agent';
import { BUILT_IN_NAMES } from '../../protocol/team/skill';
import type { Agent } from '../../protocol/team/team';

/** A name that is neither built in nor led by a server's may be a tool of any server, which only starting it can tell. */
function serversFor(agent: Agent, servers: string[]): string[] {
  return skillsOf(agent).flatMap((skill) => {
    if (servers.includes(skill)) return [skill];
    if (BUILT_IN_NAMES.includes(skill)) return [];
    const leading = servers.filter((server) => skill.startsWith(`${server}.`));
    return leading.length > 0 ? leading : servers;
  });
}

/**
 * What an agent's process is sent: its own settings, and the MCP servers that its skills can be on. It gets no secrets
 * to hide, because `finish_step` gives it each skill's outcome as the journal has it.
 */
export function ownAccess(agent: Agent, { setup, unavailable }: SkillAccess): SkillAccess {
  const own = serversFor(agent, Object.keys(setup.mcp_servers));
  const servers = Object.entries(setup.mcp_servers).filter(([name]) => own.includes(name));
  return { setup: { ...setup, mcp_servers: Object.fromEntries(servers) }, unavailable, secrets: [] };
}
