import {
  Background,
  Panel,
  ReactFlow,
  ReactFlowProvider,
  SelectionMode,
  ViewportPortal,
  useReactFlow,
  useViewportStore,
} from '@xyflow/react';
import { History } from 'lucide-react';
import { type DragEvent, type ReactElement } from 'react';
import { type Replay, endReplay } from '../../entities/run/replay';
import { PRESET_DRAG, addPreset } from '../../entities/team/actions';
import { AGENT_SIZE, GRID } from '../../entities/team/layout';
import { useTeam } from '../../entities/team/store';
import { showAdding } from '../../entities/window/dialogs';
import { useView } from '../../entities/window/view';
import { Button } from '../../ui/controls/button';
import { fineDuration } from '../../ui/text/format';
// Before the styles of nodes and lines, which override these.
import '@xyflow/react/dist/base.css';
import { TEAM_DRAG, addSubteam } from '../../entities/team/subteams';
import { orToast } from '../../ui/overlays/toasts';
import './canvas.css';
import { urlIn } from './commands/clipboard';
import { CanvasCommands } from './commands/commands';
import { CanvasMenu } from './commands/menus';
import { DragLayer } from './drag-layer';
import { EmptyCanvas } from './empty-canvas';
import { useGestures } from './gestures';
import { EDGE_TYPES, type FlowEdge, OfferedLine } from './lines/lines';
import { type FlowNode, NODE_TYPES } from './nodes/nodes';
import { useDrag } from './store';
import { useScene } from './use-scene';
import { MIN_ZOOM, ViewControls } from './view-controls';

const SNAP_GRID: [number, number] = [GRID, GRID];
/** A team of this many agents is drawn without details below this zoom. */
const FAR = { agents: 40, zoom: 0.35 };
/** Below this, a card's small print cannot be read, so a replay shows just each name and state, large. */
const SMALL_ZOOM = 0.7;
const ADDING_KEYS = ['Shift', 'Control', 'Meta'];

/** An agent or a team from the palette, or the address of an A2A agent. */
const isAgentDrag = ({ dataTransfer: { types } }: DragEvent): boolean =>
  types.includes(PRESET_DRAG) ||
  types.includes(TEAM_DRAG) ||
  (types.includes('text/uri-list') && !types.includes('Files'));

function onDragOver(event: DragEvent): void {
  if (isAgentDrag(event)) event.preventDefault();
}

function Flow(): ReactElement {
  const flow = useReactFlow();
  const isDragging = useDrag(({ lifted }) => lifted !== undefined);
  const gestures = useGestures();
  const snap = useView((view) => view.snap);
  const scene = useScene();
  const { nodes, edges, boxes, lines, replay } = scene;
  const editedCount = useTeam(({ team }) => team.agents.length);
  const agentCount = replay?.team.agents.length ?? editedCount;
  const isFar = useViewportStore(({ transform }) => agentCount >= FAR.agents && transform[2] < FAR.zoom);
  const isSmall = useViewportStore(({ transform }) => transform[2] < SMALL_ZOOM);
  const isEmpty = agentCount === 0 && scene.noteBoxes.length === 0;

  function onDrop(event: DragEvent): void {
    if (!isAgentDrag(event)) return;
    event.preventDefault();
    const { x, y } = flow.screenToFlowPosition({ x: event.clientX, y: event.clientY });
    const position = { x: x - AGENT_SIZE.width / 2, y: y - AGENT_SIZE.height / 2 };
    const url = urlIn(event.dataTransfer.getData('text/uri-list'));
    const team = event.dataTransfer.getData(TEAM_DRAG);
    if (url) showAdding({ what: 'agent', url, position });
    else if (team) void orToast(addSubteam(team, position));
    else addPreset(event.dataTransfer.getData(PRESET_DRAG), position);
  }

  return (
    <>
      <h2 className="unseen">Canvas</h2>
      <ReactFlow<FlowNode, FlowEdge>
        aria-label="Canvas"
        className="canvas"
        data-far={isFar}
        data-small={isSmall && !isFar}
        data-large={agentCount >= FAR.agents}
        data-dragging={isDragging}
        defaultViewport={{ x: 0, y: 0, zoom: agentCount >= FAR.agents ? MIN_ZOOM : 1 }}
        data-replay={replay !== undefined}
        nodesDraggable={!replay}
        nodesConnectable={!replay}
        elementsSelectable={!replay}
        tabIndex={-1}
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        {...gestures}
        onDragOver={replay ? undefined : onDragOver}
        onDrop={onDrop}
        // React Flow's own delete key works anywhere in the window, which makes it too easy to hit.
        deleteKeyCode={null}
        multiSelectionKeyCode={ADDING_KEYS}
        selectionMode={SelectionMode.Partial}
        snapToGrid={snap}
        snapGrid={SNAP_GRID}
        selectNodesOnDrag={false}
        elevateEdgesOnSelect={false}
        elevateNodesOnSelect={false}
        zoomOnDoubleClick={false}
        minZoom={MIN_ZOOM}
        maxZoom={1.6}
      >
        <Background gap={GRID * 2} size={1.2} />
        <ViewportPortal>
          <OfferedLine boxes={boxes} />
        </ViewportPortal>
        <DragLayer scene={scene} />
        {!isEmpty && <ViewControls scene={scene} />}
        {replay && <ReplayNote replay={replay} />}
        {!replay && agentCount > 1 && lines.length === 0 && (
          <Panel position="bottom-center" className="canvas-hint">
            Drag an agent's dot to a teammate to wire them.
          </Panel>
        )}
        {isEmpty && <EmptyCanvas />}
      </ReactFlow>
      <CanvasMenu problems={scene.problems} />
    </>
  );
}

export function Canvas(): ReactElement {
  return (
    <ReactFlowProvider>
      <Flow />
      <CanvasCommands />
    </ReactFlowProvider>
  );
}

/** Says that the canvas shows the past, and leads back. */
function ReplayNote({ replay: { place, state } }: { replay: Replay }): ReactElement {
  return (
    <Panel position="bottom-left" className="replay-note row">
      <History />
      <span>
        The team as it was, {place && state && fineDuration(place.at - state.start.at)} into the run
      </span>
      <Button onClick={endReplay}>End replay</Button>
    </Panel>
  );
}
