import {
  Background,
  type EdgeChangeset,
  type NodeChangeset,
  Panel,
  ReactFlow,
  ReactFlowProvider,
  ViewportPortal,
  useReactFlow,
} from '@xyflow/react';
import '@xyflow/react/dist/base.css';
import { BookOpen, LayoutTemplate, Sparkles, WandSparkles, Workflow } from 'lucide-react';
import { type DragEvent, type KeyboardEvent, type ReactElement, useState } from 'react';
import { AGENT_SIZE, type Point } from '../../state/layout';
import { type Selected, select, useSelection } from '../../state/selection';
import { showStart } from '../../state/start';
import { openAskTeam } from '../../state/starter';
import { editTeam, useTeam } from '../../state/team';
import { PRESET_DRAG, addEdge, addPreset, addStarterTeam, deleteSelected } from '../../state/team-actions';
import { freeKinds, moveAgent } from '../../state/team-edits';
import { attempt } from '../../state/toasts';
import { Button } from '../../ui/button';
import { Empty } from '../../ui/states';
import './canvas.css';
import { HeldTraffic } from './held-traffic';
import { EDGE_TYPES, type FlowEdge, PassingLine } from './lines';
import { type FlowNode, NODE_TYPES } from './nodes';
import { ReplayNote } from './replay-note';
import { Traffic } from './traffic';
import { useScene } from './use-scene';
import { MIN_ZOOM, ViewControls } from './view-controls';

/** React Flow reports the old selection's end and the new one's start in either order. */
function applySelection(one: Selected, isSelected: boolean): void {
  if (isSelected) select(one);
  else if (JSON.stringify(useSelection.getState().selected) === JSON.stringify(one)) select(null);
}

function onEdgesChange(changes: EdgeChangeset<FlowEdge>): void {
  for (const { id, selected } of changes.getByType('select'))
    applySelection({ type: 'edge', index: Number(id) }, selected);
}

/** React Flow's own delete key works anywhere in the window, which makes it too easy to hit. */
function onKeyDown({ key }: KeyboardEvent): void {
  const { selected, replay } = useSelection.getState();
  if (selected && !replay && (key === 'Delete' || key === 'Backspace')) deleteSelected(selected);
}

function onDragOver(event: DragEvent): void {
  if (event.dataTransfer.types.includes(PRESET_DRAG)) event.preventDefault();
}

function Flow(): ReactElement {
  const flow = useReactFlow();
  const [dragged, setDragged] = useState<{ id: string; position: Point }>();
  const scene = useScene(dragged);
  const { runId, nodes, edges, boxes, lines, passing, replay } = scene;
  const editedCount = useTeam(({ team }) => team.agents.length);
  const agentCount = replay?.team.agents.length ?? editedCount;

  function onNodesChange(changes: NodeChangeset<FlowNode>): void {
    for (const { id, selected } of changes.getByType('select'))
      applySelection({ type: 'agent', id }, selected);
    for (const { id, position, dragging } of changes.getByType('position')) {
      setDragged(position && dragging ? { id, position } : undefined);
      if (position && !dragging) editTeam((team) => moveAgent(team, id, position));
    }
  }

  function onDrop(event: DragEvent): void {
    if (!event.dataTransfer.types.includes(PRESET_DRAG)) return;
    event.preventDefault();
    const { x, y } = flow.screenToFlowPosition({ x: event.clientX, y: event.clientY });
    addPreset(event.dataTransfer.getData(PRESET_DRAG), {
      x: x - AGENT_SIZE.width / 2,
      y: y - AGENT_SIZE.height / 2,
    });
  }

  return (
    <ReactFlow<FlowNode, FlowEdge>
      aria-label="Canvas"
      className="canvas"
      data-replay={replay !== undefined}
      nodesDraggable={!replay}
      nodesConnectable={!replay}
      elementsSelectable={!replay}
      tabIndex={-1}
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      onNodesChange={onNodesChange}
      onEdgesChange={onEdgesChange}
      onConnect={({ source, target }) => addEdge(source, target)}
      isValidConnection={({ source, target }) =>
        freeKinds(useTeam.getState().team, source, target).length > 0
      }
      onKeyDown={onKeyDown}
      onDragOver={replay ? undefined : onDragOver}
      onDrop={onDrop}
      deleteKeyCode={null}
      selectionKeyCode={null}
      multiSelectionKeyCode={null}
      selectNodesOnDrag={false}
      elevateEdgesOnSelect={false}
      elevateNodesOnSelect={false}
      zoomOnDoubleClick={false}
      minZoom={MIN_ZOOM}
      maxZoom={1.6}
    >
      <Background gap={20} size={1.2} />
      <ViewportPortal>
        {[...passing].map(([key, line]) => (
          <PassingLine key={key} {...line} bare={line.via === 'user' || line.via === 'helper'} />
        ))}
        <HeldTraffic runId={runId} lines={lines} boxes={boxes} />
        <Traffic runId={runId} lines={lines} boxes={boxes} />
      </ViewportPortal>
      {agentCount > 0 && <ViewControls scene={scene} />}
      {replay && <ReplayNote replay={replay} />}
      {!replay && agentCount > 1 && edges.length === 0 && (
        <Panel position="bottom-center" className="canvas-hint">
          Drag an agent's dot to a teammate to wire them.
        </Panel>
      )}
      {agentCount === 0 && (
        <div className="canvas-empty">
          <Empty
            Icon={Workflow}
            title="Build your team"
            text="Drag agents here from the palette, and wire who may ask whom. Or begin with a manager, a researcher, a coder and a writer."
          >
            <Button look="primary" Icon={Sparkles} onClick={addStarterTeam}>
              Use the starter team
            </Button>
            <div className="row">
              <Button Icon={LayoutTemplate} onClick={() => showStart('templates')}>
                Templates…
              </Button>
              <Button Icon={WandSparkles} onClick={() => showStart('describe')}>
                Describe your team…
              </Button>
            </div>
            <Button Icon={BookOpen} onClick={() => void attempt(openAskTeam())}>
              No model yet? Ask the docs
            </Button>
          </Empty>
        </div>
      )}
    </ReactFlow>
  );
}

export function Canvas(): ReactElement {
  return (
    <ReactFlowProvider>
      <Flow />
    </ReactFlowProvider>
  );
}
