// Turns what React Flow reports into selections, edits and menus.
import type { EdgeChangeset, NodeChangeset, ReactFlowProps } from '@xyflow/react';
import { type KeyboardEvent, type MouseEvent, useRef } from 'react';
import { addEdge } from '../../entities/team/actions';
import { freeKinds } from '../../entities/team/edits';
import { type Moves, moveNodes } from '../../entities/team/fragments';
import { editTeam, useTeam } from '../../entities/team/store';
import { type Nodes, nodesIn, select, selectNodes, useSelection } from '../../entities/window/selection';
import { isText } from '../../ui/controls/keys';
import type { FlowEdge } from './lines/lines';
import type { FlowNode } from './nodes/nodes';
import { endDrag, markViewMoved, noteIndex, openMenu, useCanvas, useDrag } from './store';

type Props = ReactFlowProps<FlowNode, FlowEdge>;

const NO_NODES: Nodes = { agents: [], notes: [] };

function toggled({ agents, notes }: Nodes, id: string, on: boolean): Nodes {
  const set = <One>(list: One[], one: One): One[] => [
    ...list.filter((other) => other !== one),
    ...(on ? [one] : []),
  ];
  const index = noteIndex(id);
  return index === undefined ? { agents: set(agents, id), notes } : { agents, notes: set(notes, index) };
}

/** React Flow reports the old selection's end and the new one's start in either order. */
function applyNodeSelection(changes: { id: string; selected: boolean }[]): void {
  const before = useSelection.getState().selected;
  if (changes.length === 0 || (before?.type === 'edge' && !changes.some(({ selected }) => selected))) return;
  selectNodes(changes.reduce((nodes, { id, selected }) => toggled(nodes, id, selected), nodesIn(before)));
}

const idOf = (target: EventTarget, selector: string): string | undefined =>
  (target instanceof Element && target.closest(selector)?.getAttribute('data-id')) || undefined;

function writeIn(target: EventTarget): boolean {
  const index = noteIndex(idOf(target, '.react-flow__node-note') ?? '');
  if (index === undefined || isText(target) || useSelection.getState().replay) return false;
  useCanvas.setState({ writing: index });
  return true;
}

function onKeyDown(event: KeyboardEvent): void {
  const { key, target, shiftKey, ctrlKey, metaKey } = event;
  if (key === 'Escape' && !isText(target)) select(null);
  if (key === 'Enter' && !shiftKey && !ctrlKey && !metaKey && writeIn(target)) event.preventDefault();
}

function onContextMenu(event: MouseEvent): void {
  const { selected, replay } = useSelection.getState();
  const { target, clientX: x, clientY: y } = event;
  if (replay || isText(target) || !(target instanceof Element) || target.closest('.react-flow__panel'))
    return;
  event.preventDefault();
  const at = { x, y };
  const edge = idOf(target, '.react-flow__edge, .line-marks');
  const node = idOf(target, '.react-flow__node.selectable');
  if (edge) {
    select({ type: 'edge', index: Number(edge) });
    return openMenu({ type: 'edge', index: Number(edge), at });
  }
  if (!node && !target.closest('.react-flow__nodesselection')) return openMenu({ type: 'add', at });
  const { agents, notes } = nodesIn(selected);
  if (node && !agents.includes(node) && !notes.includes(noteIndex(node) ?? -1))
    selectNodes(toggled(NO_NODES, node, true));
  openMenu({ type: 'selection', at });
}

const onConnectEnd: Props['onConnectEnd'] = (event, { fromNode, toNode }) => {
  const { clientX: x = 0, clientY: y = 0 } =
    ('changedTouches' in event ? event.changedTouches[0] : event) ?? {};
  const isOnEmptyCanvas = document.elementFromPoint(x, y)?.matches('.react-flow__pane');
  if (fromNode && !toNode && isOnEmptyCanvas) openMenu({ type: 'add', from: fromNode.id, at: { x, y } });
};

function onNodesChange(changes: NodeChangeset<FlowNode>): void {
  applyNodeSelection(changes.getByType('select'));
  const moved = changes.getByType('position');
  if (moved.length === 0) return;
  const moves: Moves = { agents: new Map(), notes: new Map() };
  for (const { id, position } of moved) {
    const index = noteIndex(id);
    if (position && index === undefined) moves.agents.set(id, position);
    else if (position && index !== undefined) moves.notes.set(index, position);
  }
  if (moved.some(({ dragging }) => dragging))
    return useDrag.setState(({ lifted = new Set(moved.map(({ id }) => id)) }) => ({ lifted, moves }));
  endDrag();
  editTeam((team) => moveNodes(team, moves));
}

const FIXED: Props = {
  onNodesChange,
  onConnect: ({ source, target }) => addEdge(source, target),
  isValidConnection: ({ source, target }) => freeKinds(useTeam.getState().team, source, target).length > 0,
  onConnectEnd,
  onKeyDown,
  onContextMenu,
  onDoubleClick: ({ target }) => writeIn(target),
  // There is no event where the view was moved by code.
  onMove: (event) => event && markViewMoved(),
};

export function useGestures(): Props {
  // A box also takes every edge that touches its agents, and those are not meant.
  const boxing = useRef(false);

  function onEdgesChange(changes: EdgeChangeset<FlowEdge>): void {
    for (const { id, selected: isSelected } of changes.getByType('select')) {
      const { selected } = useSelection.getState();
      if (isSelected && !boxing.current) select({ type: 'edge', index: Number(id) });
      else if (!isSelected && selected?.type === 'edge' && selected.index === Number(id)) select(null);
    }
  }

  return {
    ...FIXED,
    onEdgesChange,
    onSelectionStart: () => void (boxing.current = true),
    onSelectionEnd: () => void (boxing.current = false),
  };
}
