// Reads what AutoGen Studio exports: a team, an agent, or a gallery of teams.
import { asText } from '../../domain/messages';
import { isRecord } from '../../domain/record';
import type { Agent } from '../../protocol/team/team';
import { foldWord } from '../shape';
import { type Component, clientOf, componentOf, is, takeStopRule, takeTools } from './autogen-parts';
import { Draft, paragraphs, titleOf } from './draft';
import { Fields } from './fields';

/** The skills that do what these kinds of agent have built in. */
const OWN_SKILLS: [string, string[]][] = [
  ['WebSurfer', ['web_search', 'fetch_url']],
  ['FileSurfer', ['list_files', 'read_document']],
  ['CodeExecutor', ['write_file', 'run_command']],
];
/** What Studio writes for every agent that was given no description. */
const STOCK_DESCRIPTION = /^An agent that provides assistance with (ability to use tools|tool use)/i;
/** These say how AutoGen runs its own loop. */
const MECHANICS = [
  'model_client_stream',
  'model_client_streaming',
  'reflect_on_tool_use',
  'tool_call_summary_format',
  'max_tool_iterations',
  'max_selector_attempts',
  'allow_repeated_speaker',
  'emit_team_events',
  'metadata',
  'name',
  'description',
  'component_type',
  'version',
];

interface Member {
  name: string;
  agent: Agent;
  handoffs: string[];
}

const isTeam = ({ config }: Component): boolean => config.get('participants') !== undefined;

function addAgent(draft: Draft, part: Component): Member {
  const { outer, config, kind } = part;
  if (config.get('wrapped_agent')) {
    const inner = addAgent(draft, componentOf(config.child('wrapped_agent')));
    draft.note('Its message filter is left out.', inner.agent.id);
    return { ...inner, name: config.text('name') ?? inner.name };
  }
  const name = config.text('name') ?? outer.text('label') ?? config.refuse('name', 'is missing');
  const descriptions = [config.text('description'), outer.text('description')];
  const agent = draft.add(name, {
    name: titleOf(name),
    description: descriptions.find((text) => text && !STOCK_DESCRIPTION.test(text)),
    instructions: isTeam(part) ? undefined : config.text('system_message', 'instruction'),
  });
  if (isTeam(part) || config.get('team')) {
    // A team in a team: an agent stands for it, and asks its first agent.
    draft.link(agent, addTeam(draft, isTeam(part) ? part : componentOf(config.child('team'))), 'delegate');
    Object.assign(draft.edges.at(-1) ?? {}, { required: true, share_context: true });
    draft.note('The agents of its inner team are now part of this one.', agent.id);
    if (isTeam(part)) return { name, agent, handoffs: [] };
  }
  agent.model = clientOf(draft, agent.id, config);
  const skills = OWN_SKILLS.find(([pattern]) => is(part, pattern))?.[1];
  if (skills) draft.give(agent, ...skills);
  if (!is(part, 'AssistantAgent|SocietyOfMind'))
    draft.note(
      `This ${kind || 'agent'} is now a plain agent${skills ? ` with ${skills.join(' and ')}` : ''}.`,
      agent.id,
    );
  for (const helper of takeTools(draft, agent, config).map(componentOf))
    draft.link(agent, isTeam(helper) ? addTeam(draft, helper) : addAgent(draft, helper).agent, 'delegate');

  const handoffs = config
    .list('handoffs')
    .map((one) => (isRecord(one) ? (config.wrap(one, 'handoffs').text('target') ?? '') : asText(one)));
  const keepsAll = is(componentOf(config.child('model_context')), '^Unbounded|^$');
  draft.noteUnused([...config.unused(...MECHANICS), ...(keepsAll ? [] : ['model_context'])], agent.id);
  return { name, agent, handoffs };
}

function leads(draft: Draft, from: string, to: string, seen = new Set<string>()): boolean {
  if (from === to) return true;
  if (seen.has(from)) return false;
  seen.add(from);
  return draft.edges.some(
    (edge) => edge.from === from && edge.kind !== 'review' && leads(draft, edge.to, to, seen),
  );
}

/** A plain edge is `next`, one with a condition a `handoff`, and one that goes back a `review`. */
function followGraph(
  draft: Draft,
  graph: Fields,
  members: Member[],
  find: (name?: string) => Agent | undefined,
): Agent {
  const links = graph
    .child('nodes')
    .entries()
    .flatMap(([name, node]) =>
      node.children('edges').flatMap((edge) => {
        const [from, to] = [find(name), find(edge.text('target'))];
        if (!from || !to) draft.note(`The edge from ${name} to ${edge.text('target')} joins no two agents.`);
        return from && to ? [{ from, to, condition: edge.text('condition') }] : [];
      }),
    );
  const roots = members.map(({ agent }) => agent).filter((agent) => !links.some(({ to }) => to === agent));
  let lead = find(graph.text('default_start_node')) ?? roots[0] ?? members[0]!.agent;
  if (roots.length > 1) {
    lead = draft.add('start', { name: 'Start', instructions: 'Repeat the request word for word.' });
    for (const root of roots) draft.link(lead, root, 'next');
    draft.note('It is added, since a team has one lead and the graph starts in several places.', lead.id);
  }
  const reached = new Set([lead, ...roots]);
  for (const agent of reached) {
    const own = links.filter(({ from }) => from === agent);
    const back = own.filter(({ to }) => leads(draft, to.id, agent.id));
    const author = back.find(({ to }) =>
      draft.edges.some((edge) => edge.from === to.id && edge.to === agent.id),
    )?.to;
    for (const link of own) {
      const { to, condition } = link;
      if (to === author) {
        draft.note(`Its loop back to ${to.id} is now a review, of at most two revisions.`, agent.id);
        for (const edge of draft.edges) if (edge.from === to.id && edge.to === agent.id) edge.kind = 'review';
        continue;
      }
      if (back.includes(link)) {
        draft.note(`Its loop back to ${to.id} is left out.`, agent.id);
        continue;
      }
      reached.add(to);
      // What has passed its review goes on from its author.
      if (author) draft.link(author, to, 'next');
      else draft.link(agent, to, condition ? 'handoff' : 'next');
      if (condition && !author) {
        agent.instructions = paragraphs(
          agent.instructions,
          `If your answer would hold "${condition}", hand off to ${to.id}.`,
        );
        draft.note(`The condition "${condition}" is now its own choice to hand off.`, agent.id);
      }
    }
  }
  return lead;
}

/** Returns the agent that the team's work starts with. */
function addTeam(draft: Draft, team: Component): Agent {
  const { config, kind } = team;
  const parts = config.children('participants').map(componentOf);
  const people = parts.filter((part) => is(part, 'UserProxy'));
  const members = parts.filter((part) => !people.includes(part)).map((part) => addAgent(draft, part));
  const first = members[0]?.agent ?? config.refuse('participants', 'has no agent');
  const find = (name = ''): Agent | undefined =>
    members.find((one) => foldWord(one.name) === foldWord(name))?.agent;

  let lead = first;
  if (is(team, 'Selector|Magentic')) {
    const id = is(team, 'Selector') ? 'selector' : 'orchestrator';
    const instructions =
      'Ask the teammates who suit the request, one after another, until it is done. Then give the whole answer.';
    lead = draft.add(id, { name: titleOf(id), instructions, model: clientOf(draft, id, config) });
    for (const { agent } of members) {
      draft.link(lead, agent, 'delegate');
      Object.assign(draft.edges.at(-1) ?? {}, { share_context: true });
    }
    draft.note('It is added as the lead, and chooses who works next.', lead.id);
  } else if (config.get('graph')) lead = followGraph(draft, config.child('graph'), members, find);
  else if (!is(team, 'Swarm')) {
    if (!is(team, 'RoundRobin'))
      draft.note(`The kind of team "${kind}" is unknown, and is read as a round robin.`);
    members.slice(1).forEach(({ agent }, at) => draft.link(members[at]!.agent, agent, 'next'));
    for (const { agent } of members) draft.showEarlierResults(agent);
    if (members.length > 1)
      draft.note('The agents take one turn each, in order. To send work back, use a "review" edge.');
  }

  const persons = ['user', ...people.map((person) => person.config.text('name') ?? '')].map(foldWord);
  for (const { agent, handoffs } of members) {
    for (const target of handoffs) {
      const to = find(target);
      if (to) draft.link(agent, to, 'handoff');
      else if (persons.includes(foldWord(target))) draft.letAskUser(agent);
      else draft.note(`Its handoff to "${target}" names no agent, and is left out.`, agent.id);
    }
  }
  for (const person of people) {
    draft.letAskUser(lead);
    draft.note(`You take its place: ${lead.id} can ask you.`, person.config.text('name') ?? person.kind);
  }
  takeStopRule(draft, config.child('termination_condition'));
  draft.noteUnused(config.unused(...MECHANICS), 'The team');
  return lead;
}

/** The teams in a file. Studio's own API wraps each in `component`. */
export function autogenTeams(value: unknown, path: string): Component[] {
  const top = new Fields(Array.isArray(value) ? { teams: value } : value, path);
  const holder = top.get('components') ? top.child('components') : top;
  const found = holder.get('teams') ? holder.children('teams') : [top];
  return found
    .map((one) => componentOf(one.get('component') ? one.child('component') : one))
    .filter((part) => isTeam(part) || is(part, 'GroupChat|Swarm|GraphFlow|Agent$|Surfer$'));
}

export function autogenTeam(part: Component): Draft {
  const label = part.outer.text('label');
  const name = label && label !== part.kind ? label : titleOf(part.config.text('name') ?? part.kind);
  const draft = new Draft(name);
  draft.lead = (
    is(part, 'Agent$|Surfer$') && !isTeam(part) ? addAgent(draft, part).agent : addTeam(draft, part)
  ).id;
  draft.shareModel();
  return draft;
}
