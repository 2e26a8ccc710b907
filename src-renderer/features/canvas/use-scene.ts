import { useMemo } from 'react';
import { routeLabel } from '@domain/routing/routes';
import type { Task } from '@domain/run/task';
import { nameOf } from '@domain/team/agents';
import type { Via } from '@protocol/events/events';
import { USER } from '@protocol/hiacp';
import type { Edge } from '@protocol/team/team';
import { useShownRun } from '../../entities/chat/store';
import { pickedIn } from '../../entities/run/picked';
import { type Replay, useReplay } from '../../entities/run/replay';
import { useRun } from '../../entities/run/store';
import { type Box, type PlacedAgent, boxOf, boxOfNote, placeAgents } from '../../entities/team/layout';
import { useRegistry } from '../../entities/team/registry';
import { useTeam } from '../../entities/team/store';
import { nodesIn, useSelection } from '../../entities/window/selection';
import type { FlowEdge } from './lines/lines';
import { labelRoom, route } from './lines/route';
import type { FlowNode } from './nodes/nodes';
import { type AgentProblem, useProblems } from './nodes/problems';
import {
  type Geometry,
  type Line,
  firstOutsideTasks,
  lineFor,
  pairKey,
  placeTransients,
  routeEdges,
  workOf,
} from './scene';
import { noteId, useDrag } from './store';
import { useUnchanged } from './use-unchanged';

export interface Scene extends Geometry {
  runId: string;
  nodes: FlowNode[];
  edges: FlowEdge[];
  teamEdges: Edge[];
  noteBoxes: Box[];
  /** By agent. */
  problems: Map<string, AgentProblem[]>;

  /** Requests that follow no edge. `bare` ones have no label. */
  passing: Map<string, Line & { bare: boolean }>;
  /** Set while it shows a moment of a run, with the team as it was then. Nothing can be edited. */
  replay?: Replay;
}

/** Of a node that is being dragged. */
const LIFTED = { className: 'lifted', zIndex: 1004 };

/** Sizes are fixed, so React Flow is told them and need not measure. */
function framed({ x, y, width, height }: Box): Pick<FlowNode, 'position' | 'width' | 'height' | 'measured'> {
  return { position: { x, y }, width, height, measured: { width, height } };
}

const routeOf = ({ request, agentId, via }: Task): Omit<Line, 'curve'> => ({
  from: request.sender_id,
  to: agentId,
  via,
});

const boxesOf = (agents: PlacedAgent[]): Map<string, Box> =>
  new Map(agents.map((agent) => [agent.id, boxOf(agent)]));

const isAtWork = ({ data }: FlowNode): boolean => 'work' in data && data.work !== undefined;

/** It stays as it is while nodes are dragged: `DragLayer` moves those, and draws their edges. */
export function useScene(): Scene {
  const lifted = useDrag((drag) => drag.lifted);
  const replay = useReplay();
  const edited = useTeam((store) => store.team);
  const team = replay?.team ?? edited;
  const selected = useSelection((store) => store.selected);
  const registry = useRegistry().value;
  const summary = useShownRun();
  const present = useRun(summary?.run_id);
  const view = replay ?? present;
  const run = view.state;
  const pickedSeq = useSelection((store) => store.picked?.seq);
  const picked = pickedIn(view, replay?.seq ?? pickedSeq);
  const status = replay ? (run?.finished?.status ?? 'running') : summary?.status;
  const runId = summary?.run_id ?? '';
  const running = status === 'running';

  const agents = useMemo(() => placeAgents(team), [team]);
  const problems = useProblems();
  const lines = useMemo(() => routeEdges(team.edges, boxesOf(agents)), [team.edges, agents]);
  const transients = placeTransients(agents, team.lead, run, running);
  const work = workOf(run, status);
  const boxes = new Map([
    ...agents.map((agent) => [agent.id, boxOf(agent)] as const),
    ...transients.map(({ agent, box }) => [agent.id, box] as const),
  ]);

  const busy = new Map<Line, Via>();
  const passing: Scene['passing'] = new Map();
  // The first requests stay, to tie the user to whom they spoke, and an outside agent to its asker.
  const ties = (run?.root ? [run.root, ...firstOutsideTasks(run)] : []).map(routeOf);
  const open = (running && run ? [...run.openTasks] : []).map(routeOf);
  for (const one of [...ties, ...open, ...(picked?.route ? [picked.route] : [])]) {
    const { from, to, via } = one;
    const bare = ties.includes(one) || via === 'user' || via === 'helper';
    const [line, start, end] = [lineFor(lines, from, to, via), boxes.get(from), boxes.get(to)];
    if (line) busy.set(line, via);
    else if (start && end)
      passing.set(pairKey(from, to), { from, to, via, bare, curve: route(start, end, [...boxes.values()]) });
  }

  const chosen = nodesIn(selected);
  const agentNodes = agents.map((agent): FlowNode => {
    const { id } = agent;
    const entries = registry?.filter(({ agent_id }) => agent_id === id) ?? [];
    return {
      id,
      type: 'agent',
      ...framed(boxOf(agent)),
      ariaLabel: nameOf(agent),
      selected: chosen.agents.includes(id),
      ...(lifted?.has(id) && LIFTED),
      data: {
        agent,
        runId,
        work: work.get(id),
        picked: picked?.agents.includes(id),
        replayed: replay !== undefined,
        lead: id === team.lead,
        process: (entries.find(({ status }) => status === 'online') ?? entries[0])?.status,
        problems: replay ? undefined : problems.get(id),
      },
    };
  });
  const transientNodes = transients.map(({ agent, box }): FlowNode => ({
    id: agent.id,
    type: agent.id === USER ? 'user' : 'helper',
    ...framed(box),
    draggable: false,
    selectable: false,
    focusable: false,
    data: { agent, runId, work: work.get(agent.id), picked: picked?.agents.includes(agent.id) },
  }));

  const notes = team.sticky_notes ?? [];
  const noteNodes = notes.map((note, index): FlowNode => ({
    id: noteId(index),
    type: 'note',
    ...framed(boxOfNote(note)),
    ariaLabel: `Note ${index + 1}`,
    selected: chosen.notes.includes(index),
    ...(lifted?.has(noteId(index)) && LIFTED),
    data: { index, text: note.text },
  }));

  const names = new Map(agents.map((agent) => [agent.id, nameOf(agent)]));
  const edges = team.edges.flatMap((edge, index): FlowEdge | [] => {
    const line = lines[index];
    if (!line) return [];
    const room = routeLabel(edge) ? labelRoom(line.curve, [...boxes.values()]) : undefined;
    return {
      id: String(index),
      type: 'line',
      source: edge.from,
      target: edge.to,
      ariaLabel: `${edge.kind} edge from ${names.get(edge.from)} to ${names.get(edge.to)}`,
      hidden: lifted?.has(edge.from) || lifted?.has(edge.to),
      selected: selected?.type === 'edge' && selected.index === index,
      data: { edge, index, curve: line.curve, room, busy: busy.get(line) },
    };
  });

  return {
    runId,
    nodes: useUnchanged([...noteNodes, ...agentNodes, ...transientNodes], isAtWork),
    edges: useUnchanged(edges),
    teamEdges: team.edges,
    boxes,
    noteBoxes: notes.map(boxOfNote),
    problems,
    lines,
    passing,
    replay,
  };
}
