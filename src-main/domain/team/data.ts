import { TEAM_VERSION, type Team } from '../../protocol/team/team';

/** One agent, since a figure that passes through a second model can only get worse. */
export const DATA: Team & { sample: string } = {
  version: TEAM_VERSION,
  name: 'Data analysis',
  lead: 'analyst',
  sample: 'What is in my table? Chart its main totals.',
  agents: [
    {
      id: 'analyst',
      name: 'Analyst',
      description: 'Answers from CSV and Excel files with exact figures, and draws charts.',
      instructions:
        'Get every figure with query_table. Never work one out yourself. ' +
        'If there is no table, ask the user to attach one.',
      skills: ['list_files', 'query_table', 'draw_chart'],
      color: 'teal',
      icon: 'chart',
    },
  ],
  edges: [],
};
