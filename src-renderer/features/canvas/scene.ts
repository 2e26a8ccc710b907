// What the canvas draws, as a pure function of the team and the run on show.
import type { RunStatus, Via } from '@protocol/events';
import { USER } from '@protocol/hiacp';
import type { RunState, Task } from '@protocol/run-state';
import type { Agent, Edge } from '@protocol/team';
import { type Activity, activityOf } from '../../state/activity';
import { AGENT_SIZE, type Box, type PlacedAgent, boxOf, freePlace } from '../../state/layout';
import { YOU, agentIn } from '../../ui/agent';
import { type Curve, route } from './route';

const USER_SIZE = { width: 84, height: 32 };
const HELPER_SIZE = { width: 192, height: 48 };

/** Someone who is on the canvas only during a run: the user, a helper, or an agent of another team. */
export interface Guest {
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

/** The user stands above the lead, and each live helper as near below its parent as there is room. */
export function placeGuests(
  agents: PlacedAgent[],
  lead: string,
  run: RunState | undefined,
  running: boolean,
): Guest[] {
  const boxes = new Map(agents.map((agent) => [agent.id, boxOf(agent)]));
  const guests: Guest[] = [];
  function place(agent: Agent, hostId: string, size: typeof USER_SIZE, below: boolean): void {
    const host = boxes.get(hostId);
    if (!host) return;
    const y = below ? host.y + host.height + 44 : host.y - size.height - 60;
    const x = host.x + (AGENT_SIZE.width - size.width) / 2;
    const box = freePlace({ x, y, ...size }, [...boxes.values()]);
    boxes.set(agent.id, box);
    guests.push({ agent, box });
  }
  if (run) place(YOU, lead, USER_SIZE, false);
  for (const [id, { parent, left }] of (running && run?.helpers) || []) {
    if (!left) place(agentIn(run, id), parent, HELPER_SIZE, true);
  }
  for (const id of run?.outsiders ?? []) {
    const asked = run && [...run.tasks.values()].find(({ agentId }) => agentId === id);
    if (asked) place(agentIn(run, id), asked.request.sender_id, HELPER_SIZE, true);
  }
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
