// A change that was asked for in words, and what it comes to.
import type { RELATIONS, TeamChange } from '../../protocol/team/describe';
import type { Agent, Edge, EdgeKind, Team } from '../../protocol/team/team';
import { fail } from '../problem';
import { nameOf } from './agents';
import { checkTeam } from './check';
import { EDGES } from './edge-kinds';
import { keyOfEdge } from './edges';
import { withLead } from './lead';
import { AS_REVIEWER, AS_STAGE, SKILLS, agentFrom, withInstruction } from './sketch';

const KINDS: Record<(typeof RELATIONS)[number], EdgeKind> = {
  asks: 'delegate',
  hands_off_to: 'handoff',
  sends_result_to: 'next',
  is_reviewed_by: 'review',
  is_backed_up_by: 'backup',
};

function add(team: Team, change: Extract<TeamChange, { action: 'add_agent' }>): Team {
  const agent = agentFrom(change, team.agents);
  const { id } = agent;
  const joined = (one: Agent, edges: Edge[], lead = team.lead): Team => ({
    ...team,
    lead,
    agents: [...team.agents, one],
    edges,
  });
  const plus = (kind: EdgeKind): Edge[] => [...team.edges, { from: change.agent, to: id, kind }];
  const incoming = team.edges.filter(({ to }) => to === change.agent);
  switch (change.place) {
    case 'helps':
      return joined(agent, plus('delegate'));
    case 'backs_up':
      return joined(agent, plus('backup'));
    case 'reviews':
      return joined(withInstruction(agent, AS_REVIEWER), plus('review'));
    case 'after': {
      // A reviewer's verdict goes nowhere, so what follows it is what follows the work that it passed.
      const reviewsOnly = change.agent !== team.lead && incoming.every(({ kind }) => kind === 'review');
      const from = (reviewsOnly && incoming[0]?.from) || change.agent;
      const moved = team.edges.map((edge) =>
        edge.from === from && edge.kind === 'next' ? { ...edge, from: id } : edge,
      );
      return joined(withInstruction(agent, AS_STAGE), [...moved, { from, to: id, kind: 'next' }]);
    }
    case 'before': {
      const work = incoming.filter(({ kind }) => EDGES[kind].carriesWork);
      const reviewed =
        work.length === 0 && change.agent !== team.lead && incoming.find(({ kind }) => kind === 'review');
      if (reviewed) {
        const moved = team.edges.map((edge) => (edge === reviewed ? { ...edge, from: id } : edge));
        return add({ ...team, edges: moved }, { ...change, place: 'after', agent: reviewed.from });
      }
      const moved = team.edges.map((edge) => (work.includes(edge) ? { ...edge, to: id } : edge));
      const lead = team.lead === change.agent ? id : team.lead;
      return joined(agent, [...moved, { from: id, to: change.agent, kind: 'next' }], lead);
    }
  }
}

/** A pipeline closes over the gap. */
function remove(team: Team, id: string): Team {
  const agents = team.agents.filter((agent) => agent.id !== id);
  if (agents.length === 0) fail('bad_input', 'That would leave the team with no agents.');
  const outgoing = team.edges.filter(({ from }) => from === id);
  const stages = outgoing.filter(({ kind }) => kind === 'next').map(({ to }) => to);
  const edges = team.edges.flatMap((edge) => {
    if (edge.to !== id) return edge.from === id ? [] : [edge];
    const { carriesWork } = EDGES[edge.kind];
    return carriesWork ? stages.filter((to) => to !== edge.from).map((to) => ({ ...edge, to })) : [];
  });
  const lead = team.lead === id ? (stages[0] ?? outgoing[0]?.to ?? agents[0]?.id ?? '') : team.lead;
  return {
    ...team,
    lead,
    agents,
    edges: [...new Map(edges.map((edge) => [keyOfEdge(edge), edge])).values()],
  };
}

function changed(team: Team, change: TeamChange): Team {
  const edit = (id: string, how: (agent: Agent) => Agent): Team => ({
    ...team,
    agents: team.agents.map((agent) => (agent.id === id ? how(agent) : agent)),
  });
  switch (change.action) {
    case 'add_agent':
      return add(team, change);
    case 'remove_agent':
      return remove(team, change.agent);
    case 'make_lead':
      return withLead(team, change.agent);
    case 'rename_agent':
      return edit(change.agent, (agent) => ({ ...agent, name: change.name }));
    case 'add_instruction':
      return edit(change.agent, (agent) => withInstruction(agent, change.instruction));
    case 'give_tools':
      return edit(change.agent, ({ skills = [], ...agent }) =>
        change.tools === 'none'
          ? agent
          : { ...agent, skills: [...new Set([...skills, ...SKILLS[change.tools]])] },
      );
    case 'connect': {
      const edge = { from: change.from, to: change.to, kind: KINDS[change.relation] };
      return team.edges.some((one) => keyOfEdge(one) === keyOfEdge(edge))
        ? team
        : { ...team, edges: [...team.edges, edge] };
    }
    case 'disconnect': {
      const ends = [change.from, change.to];
      return {
        ...team,
        edges: team.edges.filter(({ from, to }) => !(ends.includes(from) && ends.includes(to))),
      };
    }
  }
}

/** Fails if the change would do nothing, or would keep the team from running. */
export function applyChange(team: Team, change: TeamChange): Team {
  const hint = 'Say it in other words, with the agents’ names.';
  const next = changed(team, change);
  const known = new Set(checkTeam(team).map(({ message }) => message));
  const fault = checkTeam(next).find(
    ({ severity, message }) => severity !== 'warning' && !known.has(message),
  );
  if (fault) fail('bad_input', `That change cannot be made. ${fault.message}`, { hint });
  if (differences(team, next).length === 0)
    fail('bad_input', 'As the model read it, that changes nothing.', { hint });
  return next;
}

export interface Difference {
  sign: '+' | '-' | '~';
  text: string;
  /** The agent that it is about. An edge has none. */
  agent?: Agent;
}

/** Worked out from the two teams, so that a preview shows what will happen and not what a model meant. */
export function differences(before: Pick<Team, 'agents' | 'edges' | 'lead'>, after: Team): Difference[] {
  const was = new Map(before.agents.map((agent) => [agent.id, agent]));
  const now = new Map(after.agents.map((agent) => [agent.id, agent]));
  const name = (id: string): string => nameOf(now.get(id) ?? was.get(id) ?? { id });
  const skillsOf = ({ skills = [] }: Agent): string => skills.join(', ');

  const agents = after.agents.flatMap((agent): Difference[] => {
    const old = was.get(agent.id);
    const skills = `Skills: ${skillsOf(agent) || 'none'}.`;
    if (!old)
      return [{ sign: '+', agent, text: `${agent.description ?? ''} ${skillsOf(agent) && skills}`.trim() }];
    const parts = [
      nameOf(old) !== nameOf(agent) && `Was named ${nameOf(old)}.`,
      old.instructions !== agent.instructions && `Instructions: ${agent.instructions}`,
      skillsOf(old) !== skillsOf(agent) && skills,
    ].filter(Boolean);
    return parts.length > 0 ? [{ sign: '~', agent, text: parts.join(' ') }] : [];
  });
  const gone = before.agents
    .filter(({ id }) => !now.has(id))
    .map((agent): Difference => ({ sign: '-', agent, text: 'Leaves the team.' }));
  const lead: Difference[] =
    before.lead && before.lead !== after.lead
      ? [{ sign: '~', agent: now.get(after.lead), text: 'Becomes the lead.' }]
      : [];
  const onlyIn = (edges: Edge[], others: Edge[], sign: Difference['sign']): Difference[] => {
    const known = new Set(others.map(keyOfEdge));
    return edges
      .filter((edge) => !known.has(keyOfEdge(edge)))
      .map(({ from, to, kind }) => ({ sign, text: `${name(from)} ${EDGES[kind].verb} ${name(to)}.` }));
  };
  return [
    ...agents,
    ...gone,
    ...lead,
    ...onlyIn(after.edges, before.edges, '+'),
    ...onlyIn(before.edges, after.edges, '-'),
  ];
}
