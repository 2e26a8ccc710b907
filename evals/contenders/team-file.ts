// The team that an item is given to, with its workspace and its search pointed at the item's own.
import { join } from 'node:path';
import type { Agent, Team } from '../../src-main/protocol/team/team';
import type { Item, Setting, TemplateId } from '../item';

/** What a template's agents do by their place in the team, a single agent needs skills for. */
const SOLO_SKILLS: Partial<Record<TemplateId, string[]>> = {
  'test-first': ['write_file', 'edit_file', 'read_document', 'run_test'],
  folder: ['list_files', 'search_files', 'read_document'],
};

export function canvasTeam(agents: [Agent, ...Agent[]]): Team {
  const [lead, ...others] = agents;
  const edges = others.map(({ id }) => ({ from: lead.id, to: id, kind: 'delegate' as const }));
  return { version: 1, name: 'Team', lead: lead.id, agents, edges };
}

export function soloTeam({ agents }: Team, { team, codeFile }: Item): Team {
  const own = typeof team === 'string' ? SOLO_SKILLS[team] : undefined;
  const skills = own ?? [...new Set(agents.flatMap((agent) => agent.skills ?? []))];
  const instructions = `Do what the user asks.${codeFile ? ` Save the code as ${codeFile}.` : ''}`;
  return canvasTeam([{ id: 'assistant', name: 'Assistant', instructions, skills }]);
}

export function placeTeam(team: Team, { tools }: Item, { workspace, services, native }: Setting): Team {
  const addresses = {
    web_search: { base_url: services },
    fetch_url: { allowed_hosts: new URL(services).host, only_allowed_hosts: true },
  };
  const agents = team.agents.map((agent) => {
    const held = Object.entries(addresses).filter(([skill]) => agent.skills?.includes(skill));
    const settings = held.map(([skill, values]) => [skill, { ...agent.skill_settings?.[skill], ...values }]);
    return held.length > 0
      ? { ...agent, skill_settings: { ...agent.skill_settings, ...Object.fromEntries(settings) } }
      : agent;
  });
  const server = {
    command: process.execPath,
    args: [join(import.meta.dirname, '../services/mcp-server.mjs'), services],
  };
  return {
    ...team,
    workspace,
    agents,
    ...(native && { model: { ...team.model, tool_mode: 'native' } }),
    ...(tools && { mcp_servers: { tools: server } }),
  };
}
