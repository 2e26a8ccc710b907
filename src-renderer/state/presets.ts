// The palette's agents. Instructions are short and concrete, because small models follow those best.
import type { Agent } from '@protocol/team';

const manager: Agent = {
  id: 'pm',
  name: 'Project Manager',
  description: 'Splits the work, delegates it and gives the final answer.',
  instructions:
    'You lead a team. Split the request into parts, and give each part to the teammate who suits it. ' +
    'Teammates cannot see this chat, so put all that they need in the task. ' +
    'When their results are in, give the user the complete answer in Markdown. ' +
    'Answer greetings and simple follow-ups yourself.',
  color: 'indigo',
  icon: 'compass',
};

const researcher: Agent = {
  id: 'researcher',
  name: 'Researcher',
  description: 'Finds and summarises the facts on a topic.',
  instructions:
    'Give the key facts on the topic as a short list. Say what you are unsure of. Never invent a source.',
  color: 'teal',
  icon: 'search',
};

const coder: Agent = {
  id: 'coder',
  name: 'Coder',
  description: 'Writes small, working code.',
  instructions:
    'Write the smallest complete code that does the task. Put it in one fenced code block, ' +
    'then say in one sentence how to run it.',
  color: 'amber',
  icon: 'code',
};

const writer: Agent = {
  id: 'writer',
  name: 'Writer',
  description: 'Turns notes and code into a clear report.',
  instructions:
    'Turn the material you are given into a clear, short Markdown report with headings. ' +
    'Keep code exactly as it is. Add no facts of your own.',
  color: 'pink',
  icon: 'pen',
};

const reviewer: Agent = {
  id: 'reviewer',
  name: 'Reviewer',
  description: 'Checks work for mistakes and gaps.',
  instructions:
    'Check the work against the task. If it is correct and complete, approve it. ' +
    'If not, list at most three specific fixes. Do not rewrite it.',
  color: 'green',
  icon: 'shield',
};

export const BLANK_AGENT: Agent = { id: 'agent', name: 'Agent' };

export const PRESETS = [manager, researcher, coder, writer, reviewer, BLANK_AGENT];

const workers = [researcher, coder, writer];

export const STARTER = {
  name: 'Research and code',
  request: 'Research what LangChain is, write a small Python example, and put both in a report.',
  lead: manager.id,
  agents: [manager, ...workers],
  edges: workers.map(({ id }) => ({
    from: manager.id,
    to: id,
    kind: 'delegate' as const,
    share_context: true,
  })),
};
