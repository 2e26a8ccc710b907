// Several agents and notes at once: pure changes to a team, for moving, copying and pasting.
import { fail } from '@domain/problem';
import { providerInfo } from '@domain/providers';
import { withReferences } from '@domain/secrets/scan';
import { checkTeam } from '@domain/team/check';
import { SECRET_IN_INSTRUCTIONS, placeholdersIn } from '@domain/team/inputs';
import { MAX } from '@protocol/limits';
import { type Agent, type Edge, type StickyNote, Team } from '@protocol/team/team';
import type { Nodes } from '../window/selection';
import { patched, removeAgent, unlessEmpty, withFreeId, withInputs } from './edits';
import { type Point, around, boxOf, boxOfNote, freePlace, placeAgents, snapped } from './layout';

/** A part of a team, with the edges inside it. */
export interface Fragment {
  agents: Agent[];
  edges: Edge[];
  sticky_notes?: StickyNote[];
  /** Those that its agents' texts name. */
  inputs?: Team['inputs'];
}

export interface Moves {
  agents: Map<string, Point>;
  notes: Map<number, Point>;
}

export const withNotes = (team: Team, notes: StickyNote[]): Team =>
  patched(team, { sticky_notes: unlessEmpty(notes) });

function at<Thing extends object>(thing: Thing, point: Point | undefined): Thing {
  return point ? { ...thing, position: { x: Math.round(point.x), y: Math.round(point.y) } } : thing;
}

export function moveNodes(team: Team, moves: Moves): Team {
  const agents = placeAgents(team).map((agent) => at(agent, moves.agents.get(agent.id)));
  const notes = team.sticky_notes?.map((note, index) => at(note, moves.notes.get(index)));
  return withNotes({ ...team, agents }, notes ?? []);
}

export function removeNodes(team: Team, { agents, notes }: Nodes): Team {
  const kept = team.sticky_notes?.filter((_, index) => !notes.includes(index));
  return withNotes(agents.reduce(removeAgent, team), kept ?? []);
}

/** The team's inputs that these agents' texts name. */
export function inputsOf({ inputs = {} }: Team, agents: Agent[]): Team['inputs'] {
  const named = placeholdersIn(agents);
  return unlessEmpty(Object.fromEntries(Object.entries(inputs).filter(([name]) => named.includes(name))));
}

export function fragmentOf(team: Team, { agents, notes }: Nodes): Fragment {
  const ids = new Set(agents);
  const chosen = placeAgents(team).filter(({ id }) => ids.has(id));
  return {
    agents: chosen,
    inputs: inputsOf(team, chosen),
    edges: team.edges.filter(({ from, to }) => ids.has(from) && ids.has(to)),
    sticky_notes: unlessEmpty(team.sticky_notes?.filter((_, index) => notes.includes(index)) ?? []),
  };
}

function requireRoom(team: Team, { agents, edges, sticky_notes = [] }: Fragment): void {
  const counts = [
    ['agents', team.agents.length + agents.length, MAX.agents],
    ['edges', team.edges.length + edges.length, MAX.edges],
    ['notes', (team.sticky_notes?.length ?? 0) + sticky_notes.length, MAX.stickyNotes],
  ] as const;
  for (const [what, count, most] of counts)
    if (count > most)
      fail('too_large', `A team may have at most ${most} ${what}, and this would make ${count}.`);
}

/** Adds the fragment last, under ids of its own, as near to its old place as there is room. */
export function insertFragment(team: Team, fragment: Fragment): Team {
  requireRoom(team, fragment);
  const [agents, incoming] = [[...placeAgents(team)], placeAgents(fragment)];
  const [ownNotes, notes] = [team.sticky_notes ?? [], fragment.sticky_notes ?? []];
  const wanted = around([...incoming.map(boxOf), ...notes.map(boxOfNote)]);
  const drop = freePlace(wanted, [...agents.map(boxOf), ...ownNotes.map(boxOfNote)]).y - wanted.y;
  const shift = snapped({ x: 0, y: drop }).y;
  const shifted = <Thing extends { position: Point }>(thing: Thing): Thing =>
    at(thing, { x: thing.position.x, y: thing.position.y + shift });

  const ids = new Map<string, string>();
  for (const agent of incoming) {
    const added = shifted(withFreeId(agent, agents));
    ids.set(agent.id, added.id);
    agents.push(added);
  }
  const edges = fragment.edges.map((edge) => ({
    ...edge,
    from: ids.get(edge.from) ?? '',
    to: ids.get(edge.to) ?? '',
  }));
  const asked = new Set(edges.map(({ to }) => to));
  const pasted = agents.slice(team.agents.length);
  const lead = team.lead || ((pasted.find(({ id }) => !asked.has(id)) ?? pasted[0])?.id ?? '');
  return withNotes({ ...withInputs(team, fragment.inputs), lead, agents, edges: [...team.edges, ...edges] }, [
    ...ownNotes,
    ...notes.map(shifted),
  ]);
}

const folderOf = (teamPath: string): string => teamPath.replace(/[^/\\]*$/, '');

/** A node names its team from its own file's folder. On its way to another team, it names it in full. */
export function withFullTeamPath(agent: Agent, teamPath: string): Agent {
  const team = agent.team?.trim();
  return team && !/^([/\\]|[a-z]:)/i.test(team) ? { ...agent, team: folderOf(teamPath) + team } : agent;
}

export function withRelativeTeamPath(agent: Agent, teamPath: string): Agent {
  const folder = folderOf(teamPath);
  return agent.team?.startsWith(folder) ? { ...agent, team: agent.team.slice(folder.length) } : agent;
}

const unnamed = (text: string | undefined): string | undefined =>
  text?.replace(SECRET_IN_INSTRUCTIONS, '[secret]');

/** A default goes into the instructions, so it too could name a secret. */
export function withPlainDefaults(inputs: Team['inputs']): Team['inputs'] {
  const entries = Object.entries(inputs ?? {}).map(([name, input]) => [
    name,
    input && patched(input, { default: unnamed(input.default) }),
  ]);
  return inputs && Object.fromEntries(entries);
}

/** The agent without what only a trusted team may say: which servers and programs are called, and with which secrets. */
export function withoutServers(agent: Agent): Agent {
  const atService = providerInfo(agent.model?.provider).runsOn === 'service';
  const model = patched(agent.model ?? {}, {
    ...(atService && { provider: undefined, name: undefined }),
    base_url: undefined,
    pool: undefined,
    api_key: undefined,
  });
  return patched(agent, {
    model: unlessEmpty(model),
    instructions: unnamed(agent.instructions),
    inputs: withPlainDefaults(agent.inputs as Team['inputs']),
    skill_settings: undefined,
    a2a: undefined,
    acp: undefined,
    public: undefined,
  });
}

/** The clipboard holds a team file in JSON, so what is copied can also be saved and opened. */
export function textOfFragment(fragment: Fragment): string {
  const team: Team = { version: 1, name: 'Copied', lead: fragment.agents[0]?.id ?? '', ...fragment };
  return JSON.stringify(withReferences(team), null, 2);
}

export function readFragment(text: string): Fragment {
  const refuse = (cause: string): never =>
    fail('bad_input', `Nothing was pasted. ${cause}`, { hint: 'Select agents on a canvas, and copy them.' });
  if (text.length > MAX.teamFileBytes) refuse(`The text has more than ${MAX.teamFileBytes} characters.`);
  let team: Team;
  try {
    team = withReferences(Team.parse(JSON.parse(text.trim())));
  } catch {
    return refuse('The clipboard holds no agents.');
  }
  const broken = checkTeam(team).find(({ severity, code }) => severity === 'broken' || code === 'no_lead');
  if (broken) refuse(broken.message);
  if (team.agents.length === 0 && !team.sticky_notes?.length) refuse('The clipboard holds no agents.');
  return { agents: team.agents, edges: team.edges, sticky_notes: team.sticky_notes, inputs: team.inputs };
}
