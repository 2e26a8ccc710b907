// The starter team that needs no model: it answers from a folder, with skills alone.
import { TEAM_VERSION, type Team } from '../../protocol/team/team';

const LEAD_SKILL = 'answer_from_folder';

/** As a team's `workspace`, it stands for Muster's own docs, wherever the team's file is. */
export const MANUAL_WORKSPACE = 'muster:docs';

export function askTeam(name: string, workspace: string): Team {
  return {
    version: TEAM_VERSION,
    name,
    lead: 'librarian',
    workspace,
    agents: [
      {
        id: 'librarian',
        name: 'Librarian',
        description: 'Answers with quoted passages and their sources. Uses no model.',
        coordinator: LEAD_SKILL,
        color: 'indigo',
        icon: 'book',
      },
      {
        id: 'finder',
        name: 'Finder',
        description: 'Ranks every passage in the folder against the question.',
        coordinator: 'find_passages',
        color: 'teal',
        icon: 'search',
      },
      {
        id: 'quoter',
        name: 'Quoter',
        description: 'Copies out the exact lines, with their heading.',
        coordinator: 'quote_passage',
        color: 'pink',
        icon: 'pen',
      },
    ],
    edges: ['finder', 'quoter'].map((to) => ({ from: 'librarian', to, kind: 'delegate' })),
  };
}

export function isAskTeam({ agents, lead }: Team): boolean {
  return agents.some(({ id, coordinator }) => id === lead && coordinator === LEAD_SKILL);
}
