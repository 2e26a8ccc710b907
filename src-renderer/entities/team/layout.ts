import { Graph, layout } from '@dagrejs/dagre';
import type { Agent, StickyNote, Team } from '@protocol/team/team';

export interface Point {
  x: number;
  y: number;
}
export interface Size {
  width: number;
  height: number;
}
export type Box = Point & Size;
export type PlacedAgent = Agent & { position: Point };

export const AGENT_SIZE: Size = { width: 216, height: 108 };
export const COLUMN_GAP = 132;
const ROW_GAP = 24;
/** An agent's size and the gaps are multiples of it. */
export const GRID = 12;

export const snapped = ({ x, y }: Point): Point => ({
  x: Math.round(x / GRID) * GRID,
  y: Math.round(y / GRID) * GRID,
});

export function around(boxes: Box[]): Box {
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  const bottom = Math.max(...boxes.map((box) => box.y + box.height));
  return { x, y, width: right - x, height: bottom - y };
}

/** A note grows with its text, at about 28 characters and 17 pixels a line. */
export function boxOfNote({ text, position }: StickyNote): Box {
  const lines = text.split('\n').reduce((sum, line) => sum + Math.max(1, Math.ceil(line.length / 28)), 0);
  const height = Math.ceil((Math.min(Math.max(lines, 2), 60) * 17 + 22) / GRID) * GRID;
  return { ...position, width: AGENT_SIZE.width, height };
}

export function overlaps(a: Box, b: Box): boolean {
  const margin = ROW_GAP / 2;
  return (
    a.x < b.x + b.width + margin &&
    b.x < a.x + a.width + margin &&
    a.y < b.y + b.height + margin &&
    b.y < a.y + a.height + margin
  );
}

/** The place nearest to `wanted`, straight below or above it, that none of `taken` covers. */
export function freePlace(wanted: Box, taken: Box[]): Box {
  const column = taken.filter((box) => overlaps({ ...wanted, y: box.y }, box));
  const rows = column.flatMap(({ y, height }) => [y + height + ROW_GAP, y - wanted.height - ROW_GAP]);
  const cost = (y: number): number => Math.abs(y - wanted.y - 1);
  const y = [wanted.y, ...rows.toSorted((a, b) => cost(a) - cost(b))].find(
    (row) => !column.some((box) => overlaps({ ...wanted, y: row }, box)),
  );
  return { ...wanted, y: y ?? wanted.y };
}

export const boxOf = ({ position }: PlacedAgent): Box => ({ ...position, ...AGENT_SIZE });

const isPlaced = (agent: Agent): agent is PlacedAgent => agent.position !== undefined;

export type Wiring = Pick<Team, 'agents' | 'edges'>;

function layOut({ agents, edges }: Wiring): Point[] {
  // Dagre keeps its nodes in plain objects, where an id such as "constructor" would not be safe.
  const keys = new Map(agents.map(({ id }, index) => [id, `n${index}`]));
  const keyOf = (id: string): string => keys.get(id) ?? '';
  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: ROW_GAP, ranksep: COLUMN_GAP });
  for (const key of keys.values()) graph.setNode(key, { ...AGENT_SIZE });
  // Dagre stacks the last edge's agent highest.
  for (const { from, to } of edges.toReversed())
    if (keys.has(from) && keys.has(to)) graph.setEdge(keyOf(from), keyOf(to), {});
  layout(graph);

  const taken = agents.filter(isPlaced).map(boxOf);
  return agents.map((agent) => {
    if (isPlaced(agent)) return agent.position;
    const centre: Point = graph.node(keyOf(agent.id));
    const wanted = { x: centre.x - AGENT_SIZE.width / 2, y: centre.y - AGENT_SIZE.height / 2 };
    const box = freePlace({ ...wanted, ...AGENT_SIZE }, taken);
    taken.push(box);
    return { x: Math.round(box.x), y: Math.round(box.y) };
  });
}

/** Each keystroke in the inspector makes a new team, whose layout is the same. */
let last: { key: string; positions: Point[] } | undefined;

/** Gives each agent a position, from left to right along the edges. Those that have one keep it. */
export function placeAgents({ agents, edges }: Wiring): PlacedAgent[] {
  if (agents.every(isPlaced)) return agents;
  const key = JSON.stringify([agents.map(({ id, position }) => [id, position]), edges]);
  if (last?.key !== key) last = { key, positions: layOut({ agents, edges }) };
  const { positions } = last;
  return agents.map((agent, at): Agent => ({ ...agent, position: positions[at] })).filter(isPlaced);
}
