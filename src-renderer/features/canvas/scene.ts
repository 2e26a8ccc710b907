// What the canvas draws, as a pure function of the team and the run on screen.
import type { RunState } from '@domain/run/run-state';
import type { Task } from '@domain/run/task';
import { VIAS } from '@domain/team/vias';
import type { RunStatus, Via } from '@protocol/events/events';
import { Message, USER } from '@protocol/hiacp';
import type { Agent, Edge } from '@protocol/team/team';
import { type Activity, activityOf } from '../../entities/run/activity';
import { type Box, type PlacedAgent, around, boxOf, freePlace, overlaps } from '../../entities/team/layout';
import { YOU, agentIn } from '../../ui/looks/agent';
import { type Curve, route } from './lines/route';

const USER_SIZE = { width: 84, height: 32 };
const USER_GAP = { x: 96, y: 60 };
const HELPER_SIZE = { width: 192, height: 48 };

/** A node that is on the canvas only during a run: the user, a helper, or an agent of another team. */
interface Transient {
  agent: Agent;
  box: Box;
}

export interface Line {
  from: string;
  to: string;
  via: Via;
  curve: Curve;
}

export interface Geometry {
  /** The team's edges, in order. */
  lines: (Line | undefined)[];
  boxes: Map<string, Box>;
}

export interface Work extends Activity {
  task: Task;
}

export const pairKey = (a: string, b: string): string => JSON.stringify([a, b].toSorted());

/** Above the lead, or else on the first side where nobody stands between the two. */
export function placeUser(lead: Box, taken: Box[]): Box {
  const middle = {
    x: lead.x + (lead.width - USER_SIZE.width) / 2,
    y: lead.y + (lead.height - USER_SIZE.height) / 2,
    ...USER_SIZE,
  };
  const above = { ...middle, y: lead.y - USER_SIZE.height - USER_GAP.y };
  const sides = [
    above,
    { ...middle, y: lead.y + lead.height + USER_GAP.y },
    { ...middle, x: lead.x - USER_SIZE.width - USER_GAP.x },
    { ...middle, x: lead.x + lead.width + USER_GAP.x },
  ];
  const isClear = (side: Box): boolean =>
    !taken.some((box) => box !== lead && overlaps(around([side, middle]), box));
  return sides.find(isClear) ?? freePlace(above, taken);
}

function placeHelper({ x, y, width, height }: Box, taken: Box[]): Box {
  return freePlace({ x: x + (width - HELPER_SIZE.width) / 2, y: y + height + 44, ...HELPER_SIZE }, taken);
}

/** For each agent that the run found outside the team, the task that brought it in. */
export function firstOutsideTasks(run: RunState | undefined): Task[] {
  if (!run?.outsiders.size) return [];
  const tasks = [...run.tasks.values()];
  return [...run.outsiders].flatMap((id) => tasks.find(({ agentId }) => agentId === id) ?? []);
}

/** The user stands by the lead, and each live helper or outside agent as near below its asker as there is room. */
export function placeTransients(
  agents: PlacedAgent[],
  lead: string,
  run: RunState | undefined,
  running: boolean,
): Transient[] {
  const boxes = new Map(agents.map((agent) => [agent.id, boxOf(agent)]));
  const transients: Transient[] = [];
  function place(agent: Agent, hostId: string, beside: (host: Box, taken: Box[]) => Box): void {
    const host = boxes.get(hostId);
    if (!host) return;
    const box = beside(host, [...boxes.values()]);
    boxes.set(agent.id, box);
    transients.push({ agent, box });
  }
  if (run) place(YOU, lead, placeUser);
  for (const [id, { parent, left }] of (running && run?.helpers) || []) {
    if (!left) place(agentIn(run, id), parent, placeHelper);
  }
  for (const { agentId, request } of firstOutsideTasks(run))
    place(agentIn(run, agentId), request.sender_id, placeHelper);
  return transients;
}

/** A line for each edge, in the same order. */
export function routeEdges(edges: Edge[], boxes: Map<string, Box>): (Line | undefined)[] {
  const obstacles = [...boxes.values()];
  const counts = new Map<string, number>();
  const lanes = edges.map(({ from, to }) => {
    const index = counts.get(pairKey(from, to)) ?? 0;
    counts.set(pairKey(from, to), index + 1);
    return index;
  });
  return edges.map(({ from, to, kind }, at) => {
    const [start, end] = [boxes.get(from), boxes.get(to)];
    const lane = { index: lanes[at] ?? 0, count: counts.get(pairKey(from, to)) ?? 1 };
    return start && end && { from, to, via: kind, curve: route(start, end, obstacles, lane) };
  });
}

/** The edge that a message of this pattern takes between two agents, either way, if one is drawn. */
export function lineFor(lines: (Line | undefined)[], from: string, to: string, via: Via): Line | undefined {
  const kind = VIAS[via].edge ?? via;
  const ofKind = lines.filter((line) => line?.via === kind);
  return (
    ofKind.find((line) => line?.from === from && line.to === to) ??
    ofKind.find((line) => line?.from === to && line.to === from)
  );
}

/** The way of a message: along its edge, or else on a curve of its own. A reply goes back along its request's line. */
export function courseOf(
  { lines, boxes }: Geometry,
  { sender_id, receiver_id }: Message,
  via: Via,
  isReply: boolean,
): { start: Box; line?: Line; curve: Curve; forward: boolean } | undefined {
  const [from, to] = isReply ? [receiver_id, sender_id] : [sender_id, receiver_id];
  const [start, end] = [boxes.get(from), boxes.get(to)];
  if (!start || !end || from === to) return undefined;
  const line = lineFor(lines, from, to, via);
  const curve = line?.curve ?? route(start, end, [...boxes.values()]);
  return { start, line, curve, forward: (line?.from ?? from) === sender_id };
}

const URGENCY = ['waiting', 'queued', 'tool', 'thinking', 'asking'];

/** By agent: its busiest open task or, with none, how its last one ended. */
export function workOf(run: RunState | undefined, status: RunStatus | undefined): Map<string, Work> {
  const work = new Map<string, Work>();
  if (!run || !status) return work;
  for (const task of run.tasks.values()) {
    if (task.agentId === USER) continue;
    const activity = activityOf(run, task, status);
    const shown = work.get(task.agentId);
    if (!shown || URGENCY.indexOf(activity.phase) >= URGENCY.indexOf(shown.phase)) {
      work.set(task.agentId, { ...activity, task });
    }
  }
  return work;
}
