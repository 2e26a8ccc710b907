// The team for work on a folder of code. A small model follows a routine, and is spared each sentence that names a tool.
import { type Agent, TEAM_VERSION, type Team } from '../../protocol/team/team';
import { PROJECT_TESTS } from '../run/verify';

const READING = ['list_files', 'search_files', 'read_document'];

const lead: Agent = {
  id: 'lead',
  name: 'Lead',
  description: 'Plans the work, gives it to the coder and reports what was done.',
  instructions: [
    'You lead the work on the project in the workspace.',
    'Answer questions about it yourself, from search_files with regex and from read_document, and name the files and lines.',
    'For any change or command, give the coder the whole request and all that you know of it with send_collaboration_request: ' +
      'its work is then tested and reviewed, and a note tells you of any failure.',
    'For work of three or more steps, call update_plan first, and again as each step ends.',
    'When asked to take a change back, find it with show_changes and call undo_change.',
    'End with a short report of what changed, and of what did not work.',
  ].join('\n'),
  skills: [...READING, 'show_changes', 'undo_change'],
  abilities: ['project', 'plan', 'memory'],
  color: 'indigo',
  icon: 'compass',
};

const coder: Agent = {
  id: 'coder',
  name: 'Coder',
  description: "Changes the project's files, and runs its commands and tests.",
  instructions: [
    'Make the smallest change that does the task, in the style of the project.',
    'Find code with search_files and regex, and read it with read_document by lines before you change it with edit_file.',
    'Use move_file and delete_file, and keep run_command for what no other tool does.',
    'Check your work with run_test, mend the cause of a failure and never weaken a test, and end by saying briefly what you changed, why, and what still fails.',
  ].join('\n'),
  skills: [...READING, 'edit_file', 'write_file', 'move_file', 'delete_file', 'run_command', 'run_test'],
  abilities: ['project'],
  verify: PROJECT_TESTS,
  color: 'amber',
  icon: 'code',
};

const reviewer: Agent = {
  id: 'reviewer',
  name: 'Reviewer',
  description: 'Checks the real diff against the request.',
  instructions: [
    'Judge by the diff. Approve it if it does what was asked.',
    'Look around it with read_document and search_files where you need to, and send it back only for a bug, a part ' +
      'that is missing, a weakened test or a change that nobody asked for, with at most three specific fixes.',
  ].join('\n'),
  skills: ['search_files', 'read_document', 'show_changes'],
  abilities: ['project'],
  color: 'green',
  icon: 'shield',
};

export const PROJECT: Team & { sample: string } = {
  version: TEAM_VERSION,
  name: 'Project',
  lead: lead.id,
  sample: 'Run the tests, and fix what fails.',
  agents: [lead, coder, reviewer],
  edges: [
    { from: lead.id, to: coder.id, kind: 'delegate' },
    { from: coder.id, to: reviewer.id, kind: 'review' },
  ],
};
