// Pure changes to a team. None leaves it in a state that its file would refuse.
import { nameOf } from '@domain/team/agents';
import { withLead } from '@domain/team/lead';
import { USER } from '@protocol/hiacp';
import {
  type Agent,
  EDGE_KINDS,
  type Edge,
  type EdgeKind,
  type ModelSettings,
  type Team,
} from '@protocol/team/team';
import { AGENT_SIZE, COLUMN_GAP, type Point, boxOf, boxOfNote, freePlace, placeAgents } from './layout';

/** `undefined` takes a key out, so that the file holds only what the user set. */
export function patched<Value extends object>(value: Value, change: Partial<Value>): Value {
  const entries = Object.entries({ ...value, ...change });
  return Object.fromEntries(entries.filter(([, one]) => one !== undefined)) as Value;
}

export function unlessEmpty<Value extends object>(value: Value): Value | undefined {
  return Object.keys(value).length > 0 ? value : undefined;
}

/** One provider's model, address and key mean nothing to another, which must not be sent that key. */
export function withProvider(
  model: ModelSettings = {},
  provider: ModelSettings['provider'],
): ModelSettings | undefined {
  const { name: _name, base_url: _url, pool: _pool, api_key: _key, price: _price, ...tuning } = model;
  return unlessEmpty(patched<ModelSettings>(tuning, { provider }));
}

/** Fixes the laid-out positions, so that the next change moves nobody else. */
const pinned = (team: Team): Team => ({ ...team, agents: placeAgents(team) });

/** One that the team no longer has is known by its id alone. */
export const agentOf = ({ agents }: Pick<Team, 'agents'>, id: string): Agent =>
  agents.find((agent) => agent.id === id) ?? { id };

const ID_CHARS = 24;

/** The words of a name, as an id. It is empty if there are none. */
export function idOfName(name: string): string {
  const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return Array.from(words.join('_')).slice(0, ID_CHARS).join('');
}

/** `stem`, or else the first of `stem2`, `stem3`… that is not taken. */
export function freeName(stem: string, isTaken: (name: string) => boolean, separator = ''): string {
  let name = stem;
  for (let count = 2; isTaken(name); count++) name = `${stem}${separator}${count}`;
  return name;
}

const hasAgent = (team: Team, id: string): boolean =>
  team.agents.some((agent) => agent.id.toLowerCase() === id.toLowerCase());

/** The agent, with a number after its id and name if one of `others` has that id. */
export function withFreeId<One extends Agent>(agent: One, others: Agent[]): One {
  const taken = new Set(others.map(({ id }) => id.toLowerCase()));
  if (!taken.has(agent.id.toLowerCase())) return agent;
  const stem = agent.id.replace(/\d+$/, '').slice(0, 96);
  let count = 2;
  while (taken.has(`${stem}${count}`.toLowerCase())) count++;
  const name = stem === agent.id ? nameOf(agent) : nameOf(agent).replace(/ ?\d+$/, '');
  return { ...agent, id: `${stem}${count}`, name: `${name} ${count}`.trim() };
}

/** Adds the agent last, under an id and name of its own. With no position, it goes to the right of the lead. */
export function addAgent(team: Team, preset: Agent, position?: Point): Team {
  const agents = placeAgents(team);
  const lead = agents.find((agent) => agent.id === team.lead)?.position;
  const beside = lead ? { x: lead.x + AGENT_SIZE.width + COLUMN_GAP, y: lead.y } : { x: 0, y: 0 };
  const { x, y } =
    position ??
    freePlace({ ...beside, ...AGENT_SIZE }, [
      ...agents.map(boxOf),
      ...(team.sticky_notes ?? []).map(boxOfNote),
    ]);
  const agent = patched(withFreeId(preset, agents), { position: { x: Math.round(x), y: Math.round(y) } });
  return { ...team, lead: team.lead || agent.id, agents: [...agents, agent] };
}

/** The team's own inputs keep their place and their settings. */
export function withInputs(team: Team, inputs: Team['inputs']): Team {
  return inputs ? { ...team, inputs: { ...team.inputs, ...inputs, ...team.inputs } } : team;
}

export function changeAgent(team: Team, id: string, change: Partial<Agent>): Team {
  return { ...team, agents: team.agents.map((agent) => (agent.id === id ? patched(agent, change) : agent)) };
}

/** The id that would suit an agent's name, if that is free and not the one that it has. */
export function suitingId(team: Team, agent: Agent): string | undefined {
  const id = idOfName(agent.name ?? '');
  return id && id !== USER && !hasAgent(team, id) ? id : undefined;
}

/** Its edges and its lead go with it. */
export function withAgentId(team: Team, from: string, to: string): Team {
  const moved = (id: string): string => (id === from ? to : id);
  return {
    ...team,
    lead: moved(team.lead),
    agents: team.agents.map((agent) => (agent.id === from ? { ...agent, id: to } : agent)),
    edges: team.edges.map((edge) => ({ ...edge, from: moved(edge.from), to: moved(edge.to) })),
  };
}

export function removeAgent(team: Team, id: string): Team {
  const agents = placeAgents(team).filter((agent) => agent.id !== id);
  const edges = team.edges.filter(({ from, to }) => from !== id && to !== id);
  return { ...team, agents, edges, lead: team.lead === id ? '' : team.lead };
}

/** The kinds of edge that do not yet lead from one agent to the other. */
export function freeKinds({ edges }: Team, from: string, to: string): EdgeKind[] {
  if (from === to) return [];
  const used = edges.filter((edge) => edge.from === from && edge.to === to);
  return EDGE_KINDS.filter((kind) => !used.some((edge) => edge.kind === kind));
}

/** Adds an edge last, of the first kind that is free. */
export function connect(team: Team, from: string, to: string): Team {
  const [kind] = freeKinds(team, from, to);
  return kind ? { ...pinned(team), edges: [...team.edges, { from, to, kind }] } : team;
}

export function changeEdge(team: Team, index: number, change: Partial<Edge>): Team {
  return { ...team, edges: team.edges.map((edge, at) => (at === index ? patched(edge, change) : edge)) };
}

export function removeEdge(team: Team, index: number): Team {
  return { ...pinned(team), edges: team.edges.toSpliced(index, 1) };
}

/** `now`, with each of `back` after the entry that it followed in `before`. */
export function inOldPlaces<Item>(
  now: Item[],
  before: Item[],
  back: Item[],
  keyOf: (item: Item) => string,
): Item[] {
  const [all, returning] = [[...now], new Set(back)];
  const keys = all.map(keyOf);
  let place = 0;
  for (const item of before) {
    if (returning.has(item)) {
      all.splice(place, 0, item);
      keys.splice(place, 0, keyOf(item));
    }
    place = keys.indexOf(keyOf(item)) + 1 || place;
  }
  return all;
}

const isSameTeam = (a: Team, b: Team): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Puts back what went between `before` and `after`, each in its place, and keeps the edits that `team` has had since. */
export function restoreRemoved(team: Team, before: Team, after: Team): Team {
  if (isSameTeam(team, after)) return before;
  const back = before.agents.filter(({ id }) => !hasAgent(after, id) && !hasAgent(team, id));
  const agents = inOldPlaces(team.agents, before.agents, back, ({ id }) => id);
  const ids = new Set(agents.map(({ id }) => id));
  const edgesBack = before.edges.filter(
    (edge) =>
      !after.edges.includes(edge) &&
      ids.has(edge.from) &&
      ids.has(edge.to) &&
      freeKinds(team, edge.from, edge.to).includes(edge.kind),
  );
  const edges = inOldPlaces(team.edges, before.edges, edgesBack, ({ from, to, kind }) =>
    JSON.stringify([from, to, kind]),
  );
  const leadIsBack = back.some(({ id }) => id === before.lead);
  const [notes, notesBefore] = [team.sticky_notes ?? [], before.sticky_notes ?? []];
  const notesBack = notesBefore.filter(
    (note) => !after.sticky_notes?.includes(note) && !notes.includes(note),
  );
  const sticky_notes = unlessEmpty(inOldPlaces(notes, notesBefore, notesBack, ({ text }) => text));
  const restored = patched(team, { agents, edges, sticky_notes });
  return leadIsBack ? withLead(restored, before.lead) : restored;
}
