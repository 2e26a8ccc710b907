// The team that answers from a folder of documents, and who else searches one.
import { SEARCH_DOCUMENTS } from '../../protocol/team/skill';
import { type Agent, TEAM_VERSION, type Team } from '../../protocol/team/team';
import { skillsOf } from './agents';
import { MANUAL_WORKSPACE } from './ask-team';

/** One agent, since a passage that goes through a second model loses its source. */
export const FOLDER: Team & { sample: string } = {
  version: TEAM_VERSION,
  name: 'Questions over a folder',
  lead: 'answerer',
  sample: 'How do I resume an interrupted run?',
  workspace: MANUAL_WORKSPACE,
  agents: [
    {
      id: 'answerer',
      name: 'Answerer',
      description: 'Answers from the folder with sources, adds up its tables, and saves reports.',
      instructions:
        'Answer only from the documents in the folder. Find them with search_documents, and cite the source of each fact as search_documents gives it. ' +
        'Get every sum or count of a table from query_table. ' +
        'If a file is asked for, write_file makes a Word file from Markdown at a .docx path.',
      skills: [SEARCH_DOCUMENTS, 'read_document', 'list_files', 'query_table', 'write_file'],
      color: 'amber',
      icon: 'book',
    },
  ],
  edges: [],
};

/** The first agent that uses the index of the team's folder. */
export const searcherOf = ({ agents }: Team): Agent | undefined =>
  agents.find(
    (agent) =>
      !agent.remote && skillsOf(agent).some((name) => name === SEARCH_DOCUMENTS || name === 'find_passages'),
  );
