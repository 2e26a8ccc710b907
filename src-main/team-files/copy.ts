// What a team needs in order to work from another folder of the same machine.
import { dirname, join, resolve } from 'node:path';
import type { AcpProgram } from '../protocol/team/acp';
import type { Agent, McpServer, Team } from '../protocol/team/team';
import { usedFiles } from './skill-files';
import { pathOfSubteam } from './subteams';
import { type Files, folderTree, readFiles } from './tree';

/** A server with its folder named in full. One that begins with a reference is left to whoever resolves that. */
export function placedServer(server: McpServer, teamPath: string): McpServer {
  if ('url' in server || server.cwd?.startsWith('${')) return server;
  return { ...server, cwd: resolve(dirname(teamPath), server.cwd ?? '.') };
}

/** The program starts in the workspace, so a path that begins with `./` or `../` is named in full, from the team's file. */
export function placedProgram(program: AcpProgram, teamPath: string): AcpProgram {
  const placed = (word: string): string =>
    /^\.\.?[/\\]/.test(word) ? resolve(dirname(teamPath), word) : word;
  return {
    ...program,
    command: placed(program.command),
    ...(program.args && { args: program.args.map(placed) }),
  };
}

/** The team with its inner teams, its programs and its MCP servers' folder named in full. */
export function anchored(team: Team, path: string): Team {
  const agents = team.agents.map((agent) =>
    agent.team
      ? { ...agent, team: pathOfSubteam(path, agent.team) }
      : { ...agent, ...(agent.acp && { acp: placedProgram(agent.acp, path) }) },
  );
  const servers = Object.entries(team.mcp_servers ?? {}).map(
    ([name, server]) => [name, placedServer(server, path)] as const,
  );
  return { ...team, agents, ...(servers.length > 0 && { mcp_servers: Object.fromEntries(servers) }) };
}

/** The files in a folder of skills that these agents use. */
export async function usedSkillsIn(folder: string, agents: Agent[]): Promise<Files> {
  const tree = await folderTree(folder, { followLinks: true });
  return readFiles(tree, usedFiles(tree, agents));
}

/** The files of the skills beside the team's file that it uses. */
export function skillsToCopy(team: Team, path: string): Promise<Files> {
  return usedSkillsIn(join(dirname(path), 'skills'), team.agents);
}
