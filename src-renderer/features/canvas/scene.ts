// What the canvas draws, as a pure function of the team and the run on show.
import type { RunState } from '@domain/run/run-state';
import type { Task } from '@domain/run/task';
import type { RunStatus, Via } from '@protocol/events/events';
import { USER } from '@protocol/hiacp';
import type { Agent, Edge } from '@protocol/team/team';
import { type Activity, activityOf } from '../../state/activity';
import { type Box, type PlacedAgent, around, boxOf, freePlace, overlaps } from '../../state/layout';
import { YOU, agentIn } from '../../ui/agent';
import { type Curve, route } from './route';

const USER_SIZE = { width: 84, height: 32 };
const USER_GAP = { x: 96, y: 60 };
const HELPER_SIZE = { width: 192, height: 48 };

/** Someone who is on the canvas only during a run: the user, a helper, or an agent of another team. */
interface Guest {
  agent: Agent;
  box: Box;
}

export interface Line {
  from: string;
  to: string;
  via: Via;
  curve: Curve;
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
export function firstAsksOutside(run: RunState | undefined): Task[] {
  if (!run?.outsiders.size) return [];
  const tasks = [...run.tasks.values()];
  return [...run.outsiders].flatMap((id) => tasks.find(({ agentId }) => agentId === id) ?? []);
}

/** The user stands by the lead, and each live helper or outside agent as near below its asker as there is room. */
export function placeGuests(
  agents: PlacedAgent[],
  lead: string,
  run: RunState | undefined,
  running: boolean,
): Guest[] {
  const boxes = new Map(agents.map((agent) => [agent.id, boxOf(agent)]));
  const guests: Guest[] = [];
  function place(agent: Agent, hostId: string, beside: (host: Box, taken: Box[]) => Box): void {
    const host = boxes.get(hostId);
    if (!host) return;
    const box = beside(host, [...boxes.values()]);
    boxes.set(agent.id, box);
    guests.push({ agent, box });
  }
  if (run) place(YOU, lead, placeUser);
  for (const [id, { parent, left }] of (running && run?.helpers) || []) {
    if (!left) place(agentIn(run, id), parent, placeHelper);
  }
  for (const { agentId, request } of firstAsksOutside(run))
    place(agentIn(run, agentId), request.sender_id, placeHelper);
  return guests;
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
  const kind = via === 'vote' ? 'delegate' : via === 'revise' ? 'review' : via;
  const ofKind = lines.filter((line) => line?.via === kind);
  return (
    ofKind.find((line) => line?.from === from && line.to === to) ??
    ofKind.find((line) => line?.from === to && line.to === from)
  );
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
