import { USER } from '../../protocol/hiacp';
import type { Flow, Role, Sketch, Tools } from '../../protocol/team/describe';
import { type Agent, type Edge, TEAM_VERSION, type Team } from '../../protocol/team/team';
import { nameKey } from '../names';
import { coder, manager, researcher, reviewer } from './roles';
import { CHAIR } from './templates';

export const SKILLS: Record<Tools, string[]> = {
  none: [],
  web: researcher.skills ?? [],
  documents: ['list_files', 'search_files', 'read_document'],
  code: coder.skills ?? [],
};

/** A stage's result replaces the one before it, so a stage that only remarked on its input would lose the work. */
export const AS_STAGE =
  'Work from the input that you are given, and give the whole result, not only remarks.';
export const AS_REVIEWER =
  'If the work is good enough, approve it. If not, list at most three specific fixes.';

const ROUTER: Agent = {
  id: 'router',
  name: 'Router',
  description: 'Passes each request to the right teammate.',
  instructions: 'Hand each request to the one teammate whose field it is. Answer only greetings yourself.',
  icon: 'compass',
};

/** The flows that have a lead of their own. Code supplies it, as its instructions must be right. */
const HEADS: Partial<Record<Flow, Agent>> = {
  manager: { ...manager, id: 'manager', name: 'Manager' },
  route: ROUTER,
  vote: CHAIR,
};
const HEAD_NAME =
  /\b(manager|lead(er)?|coordinator|supervisor|orchestrator|triage|router|dispatcher|chair\w*|moderator)( agent)?$/i;

export function withInstruction(agent: Agent, text: string): Agent {
  return {
    ...agent,
    instructions: [agent.instructions ?? agent.description, text].filter(Boolean).join(' '),
  };
}

/** An id and a name that none of `others` has. */
function identity(wanted: string, others: Agent[]): { id: string; name: string } {
  const words = wanted.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['agent'];
  const taken = new Set([USER, ...others.flatMap(({ id, name = id }) => [nameKey(id), nameKey(name)])]);
  let [id, name] = [words.join('_'), wanted];
  for (let count = 2; taken.has(nameKey(id)); count++)
    [id, name] = [`${words.join('_')}${count}`, `${wanted} ${count}`];
  return { id, name };
}

export function agentFrom({ name, job, tools }: Role, others: Agent[]): Agent {
  const sentence = /[.!?。]$/.test(job) ? job : `${job}.`;
  const skills = SKILLS[tools];
  return {
    ...identity(
      name.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase()),
      others,
    ),
    description: sentence,
    instructions: `Your job: ${sentence}`,
    ...(skills.length > 0 && { skills }),
  };
}

const inOrder = (agents: Agent[]): Edge[] =>
  agents.slice(1).map(({ id }, at) => ({ from: agents[at]?.id ?? '', to: id, kind: 'next' }));

function headed(head: Agent, flow: Flow, members: Agent[]): Pick<Team, 'agents' | 'edges'> {
  const [first, ...rest] = members;
  const named = first && rest.length > 0 && HEAD_NAME.test(first.name ?? '') ? first : undefined;
  const others = named ? rest : members;
  const lead = { ...head, ...identity(named?.name ?? head.name ?? head.id, others) };
  const edges = others.map(({ id: to }): Edge => {
    if (flow === 'route') return { from: lead.id, to, kind: 'handoff' };
    return { from: lead.id, to, kind: 'delegate', ...(flow === 'manager' && { share_context: true }) };
  });
  return { agents: [lead, ...others], edges };
}

function wired(flow: Flow, members: Agent[]): Pick<Team, 'agents' | 'edges'> {
  const head = HEADS[flow];
  if (head) return headed(head, flow, members);
  const critic =
    flow === 'review' &&
    (members.length > 1
      ? members.at(-1)
      : { ...reviewer, instructions: undefined, ...identity('Reviewer', members) });
  const stages = members
    .filter((agent) => agent !== critic)
    .map((agent, at) => (at > 0 ? withInstruction(agent, AS_STAGE) : agent));
  if (!critic) return { agents: stages, edges: inOrder(stages) };
  return {
    agents: [...stages, withInstruction(critic, AS_REVIEWER)],
    edges: [...inOrder(stages), { from: stages.at(-1)?.id ?? '', to: critic.id, kind: 'review' }],
  };
}

export function teamFromSketch({ name, flow, agents: roles }: Sketch): Team {
  const members: Agent[] = [];
  // A small model sometimes writes one agent again and again, until the list is full.
  const distinct = new Map(roles.map((role) => [nameKey(`${role.name} ${role.job}`), role]));
  for (const role of distinct.values()) members.push(agentFrom(role, members));
  const { agents, edges } = wired(flow, members);
  return { version: TEAM_VERSION, name, lead: agents[0]?.id ?? '', agents, edges };
}
