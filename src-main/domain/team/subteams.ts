import { Subteam } from '../../protocol/team/subteam';

export const innerId = (node: string, id: string): string => `${node}/${id}`;

/** The innermost team that an agent belongs to. Outer ones are listed first. */
export function subteamOf({ subteams }: { subteams?: Subteam[] }, agentId: string): Subteam | undefined {
  return subteams?.findLast(({ node }) => agentId.startsWith(innerId(node, '')));
}
