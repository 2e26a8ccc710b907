import type { TeamDocument } from '@protocol/api';

/** All that a team would reach outside itself once it is trusted, by heading. */
export function usesOf({ team, workspace }: Pick<TeamDocument, 'team' | 'workspace'>): [string, string[]][] {
  const servers = team.agents.map(
    ({ model }) => model?.base_url ?? team.model?.base_url ?? "The app's default",
  );
  const uses: [string, string[]][] = [
    ['Workspace', [workspace]],
    ['Model servers', team.model?.base_url ? [team.model.base_url, ...servers] : servers],
    [
      'Skills',
      team.agents.flatMap(({ skills = [], coordinator }) =>
        coordinator ? [...skills, coordinator] : skills,
      ),
    ],
    // The whole entry is shown, since an argument or a variable can change what a command does.
    [
      'MCP servers',
      Object.entries(team.mcp_servers ?? {}).map(([name, server]) => `${name}: ${JSON.stringify(server)}`),
    ],
    ['Secrets', JSON.stringify(team).match(/\$\{(?:env|secret):[^}$]*\}/g) ?? []],
  ];
  const inner = team.agents.flatMap((agent) => agent.team ?? []);
  if (inner.length > 0) uses.push(['Other teams', inner]);
  return uses.map(([heading, items]) => [heading, [...new Set(items)]]);
}
