// Teams to begin with. Wherever the order of the work is known, an edge fixes it, so that a small model need not.
import { type Agent, type Edge, TEAM_VERSION, type Team } from '../../protocol/team/team';
import { OPENCODE, programOf } from './coding-agents';
import { DATA } from './data';
import { DIGEST } from './digest';
import { FOLDER } from './folder';
import { PROJECT } from './project';
import { coder, manager, researcher, writer } from './roles';
import { TICKETS } from './tickets';

type SampledTeam = Team & { sample: string };

interface Template {
  id: string;
  summary: string;
  team: SampledTeam;
}

function led(name: string, sample: string, agents: [Agent, ...Agent[]], edges: Edge[]): SampledTeam {
  return { version: TEAM_VERSION, name, lead: agents[0].id, sample, agents, edges };
}

const workers = [researcher, coder, writer];

export const RESEARCH = led(
  'Research and code',
  'Research what LangChain is, write a small Python example, and put both in a report.',
  [manager, ...workers],
  workers.map(({ id }) => ({ from: manager.id, to: id, kind: 'delegate', share_context: true })),
);

const TEST_FIRST = led(
  'Test-first coding',
  'Write is_palindrome(text) in Python. It ignores letter case and spaces.',
  [
    {
      id: 'tester',
      name: 'Tester',
      description: 'Writes the tests before there is any code.',
      instructions:
        'Save tests for the request with write_tests. Never write its solution. ' +
        'Only if it is no function in Python or JavaScript, write a test file, and answer with its text.',
      skills: ['write_tests', 'write_file'],
      color: 'teal',
      icon: 'flask',
    },
    {
      ...coder,
      description: 'Writes code until the tests pass.',
      instructions:
        'Write code that does what the request asks, for any input, and save it with write_file, ' +
        'as solution.py, or as solution.js with module.exports. The tests are then run for you. If one fails, mend the code.',
      skills: ['write_file', 'run_test'],
      verify: 'run_test',
    },
  ],
  [{ from: 'tester', to: coder.id, kind: 'next' }],
);

const OUTER_LOOP = led(
  'Outer test loop',
  TEST_FIRST.sample,
  [
    TEST_FIRST.agents[0]!,
    {
      id: coder.id,
      name: 'Outside coder',
      description: 'Writes code until the tests pass.',
      instructions:
        'Write code that does what the request asks, for any input, in the file that the tests import. ' +
        'The tests are then run for you. If one fails, mend the code.',
      acp: programOf(OPENCODE),
      verify: 'run_test',
      color: coder.color,
    },
  ],
  TEST_FIRST.edges,
);

const CRITIC = led(
  'Writer and critic',
  'Explain a hash table to a beginner, in three sentences.',
  [
    {
      ...writer,
      description: 'Writes the text, and mends it when it comes back.',
      instructions: 'Write what is asked, clearly and at the length that is asked. Give only the text.',
    },
    {
      id: 'critic',
      name: 'Critic',
      description: 'Sends the text back until it is right.',
      instructions:
        'Approve the text if it is correct, clear and as long as was asked. ' +
        'If not, list at most three specific fixes. Do not rewrite it.',
      color: 'green',
      icon: 'shield',
    },
  ],
  [{ from: writer.id, to: 'critic', kind: 'review', max_revisions: 2 }],
);

const desks: Agent[] = [
  {
    id: 'billing',
    name: 'Billing',
    description: 'Charges, invoices and refunds.',
    instructions:
      'Help with charges, invoices and refunds. Say what happens next. Invent no account details.',
    color: 'amber',
    icon: 'chart',
  },
  {
    id: 'support',
    name: 'Tech support',
    description: 'Errors, crashes and trouble signing in.',
    instructions: 'Solve the technical problem in at most five numbered steps, the likeliest first.',
    color: 'teal',
    icon: 'code',
  },
  {
    id: 'sales',
    name: 'Sales',
    description: 'Plans, upgrades and what to buy.',
    instructions: 'Help the customer choose. Ask what you need to know. Invent no prices.',
    color: 'pink',
    icon: 'idea',
  },
];

const TRIAGE = led(
  'Triage by handoff',
  'I was charged twice this month. Can I get one payment back?',
  [
    {
      id: 'triage',
      name: 'Triage',
      description: 'Passes each request to the right desk.',
      instructions:
        'Hand each request to the one teammate whose field it is. Answer only greetings yourself.',
      color: 'indigo',
      icon: 'compass',
    },
    ...desks,
  ],
  desks.map(({ id }) => ({ from: 'triage', to: id, kind: 'handoff' })),
);

const voter = (name: string, concern: string, color: string, icon: string): Agent => ({
  id: name.toLowerCase(),
  name,
  description: `Cares about ${concern}.`,
  instructions: `Judge only by ${concern}. Give your reason in one sentence.`,
  color,
  icon,
});

const voters = [
  voter('Engineer', 'speed and upkeep', 'teal', 'code'),
  voter('Recruiter', 'whom we can hire', 'pink', 'globe'),
  voter('Accountant', 'cost', 'amber', 'chart'),
];

export const CHAIR: Agent = {
  id: 'chair',
  name: 'Chair',
  description: 'Calls the vote and reports the result.',
  instructions:
    'Put the question and its options to a vote with call_vote. Then report the winner, the tally and the reasons.',
  abilities: ['vote'],
  color: 'indigo',
  icon: 'scale',
};

const PANEL = led(
  'A panel that votes',
  'Should our new service be written in Go or in Python?',
  [CHAIR, ...voters],
  voters.map(({ id }) => ({ from: CHAIR.id, to: id, kind: 'delegate' })),
);

export const TEMPLATES: Template[] = [
  {
    id: 'research',
    summary: 'A manager has the facts found, the code written and a report made.',
    team: RESEARCH,
  },
  {
    id: 'project',
    summary: 'Works on your folder of code. Each change is tested and reviewed.',
    team: PROJECT,
  },
  {
    id: 'test-first',
    summary: 'One agent writes tests. The next writes code until they pass.',
    team: TEST_FIRST,
  },
  {
    id: 'outer-loop',
    summary: 'Your model writes tests. An outside coding agent writes code until they pass.',
    team: OUTER_LOOP,
  },
  {
    id: 'folder',
    summary: 'Answers from your documents with sources, adds up their tables, and saves reports.',
    team: FOLDER,
  },
  { id: 'data', summary: 'Exact totals and charts from the CSV or Excel file that you attach.', team: DATA },
  {
    id: 'tickets',
    summary: 'Labels each ticket, and sends it to the right desk. Made for a batch.',
    team: TICKETS,
  },
  { id: 'digest', summary: 'Every morning, sums up the files that are new in your folder.', team: DIGEST },
  { id: 'critic', summary: 'A draft goes back and forth until the critic approves it.', team: CRITIC },
  { id: 'triage', summary: 'Each request is handed to the one specialist who suits it.', team: TRIAGE },
  { id: 'panel', summary: 'Three points of view vote, and the chair reports the tally.', team: PANEL },
];
