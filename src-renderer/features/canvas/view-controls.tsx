import {
  MiniMap,
  type MiniMapNodeProps,
  Panel,
  getViewportForBounds,
  useReactFlow,
  useViewportStore,
} from '@xyflow/react';
import { Grid3x3, Map as MapIcon, Maximize, Minus, Network, Plus } from 'lucide-react';
import { type ReactElement, useEffect, useEffectEvent, useRef, useState } from 'react';
import { type Box, around } from '../../entities/team/layout';
import { CommandButton } from '../../entities/window/command-button';
import { useCommands } from '../../entities/window/commands';
import { useView } from '../../entities/window/view';
import { IconButton } from '../../ui/controls/button';
import { useLook } from '../../ui/looks/agent';
import { toned } from '../../ui/looks/tone';
import { tidy } from './commands/tidy';
import { pointAt } from './lines/route';
import type { FlowNode } from './nodes/nodes';
import { markViewMoved, noteIndex, useCanvas } from './store';
import type { Scene } from './use-scene';

export const MIN_ZOOM = 0.02;
const LABEL = { width: 80, height: 20 };
/** From this many agents on, the minimap shows unless the user has chosen. */
const MINIMAP_FROM = 10;
/** Room for the tools above the team. */
const PADDING = { top: '56px', right: '28px', bottom: '28px', left: '28px' } as const;

/** The box around every node and every edge's label. */
function extentOf({ boxes, noteBoxes, lines }: Scene): Box {
  const labels = lines.flatMap((line) => {
    if (!line) return [];
    const { x, y } = pointAt(line.curve, 0.5);
    return { x: x - LABEL.width / 2, y: y - LABEL.height / 2, ...LABEL };
  });
  return around([...boxes.values(), ...noteBoxes, ...labels]);
}

/** An agent has its own colour in the minimap too. */
function MinimapNode({ id, x, y, width, height, selected }: MiniMapNodeProps): ReactElement {
  const { tone } = useLook({ id });
  return (
    <rect
      {...{ x, y, width, height }}
      rx={12}
      className="minimap-node"
      data-selected={selected}
      style={toned(noteIndex(id) === undefined ? tone : '#e5c24a')}
    />
  );
}

/**
 * The canvas's tools. It also brings the whole team into view when that grows past the pane, or the pane shrinks.
 * A view that the user has chosen moves only to show what was just added.
 */
export function ViewControls({ scene }: { scene: Scene }): ReactElement {
  const flow = useReactFlow();
  const width = useViewportStore((store) => store.width);
  const height = useViewportStore((store) => store.height);
  const snap = useView((view) => view.snap);
  const minimap = useView((view) => view.minimap) ?? scene.boxes.size >= MINIMAP_FROM;
  const [tidyings, setTidyings] = useState({ begun: 0, ended: 0 });
  const ready = flow.viewportInitialized && width > 0;
  // A team that arrives whole is centred. One agent stays where it was dropped.
  const unseen = useRef(scene.boxes.size + scene.noteBoxes.length > 1);
  const known = useRef(new Set<string>());

  function fit(): void {
    useCanvas.setState({ viewMoved: false });
    void flow.setViewport(getViewportForBounds(extentOf(scene), width, height, MIN_ZOOM, 1, PADDING));
  }

  function isInView(box: Box): boolean {
    const { x, y, zoom } = flow.getViewport();
    const [left, top] = [box.x * zoom + x, box.y * zoom + y];
    return Math.min(left, top, width - left - box.width * zoom, height - top - box.height * zoom) > 4;
  }

  const keepInView = useEffectEvent(() => {
    const own = scene.nodes.filter(({ type }) => type === 'agent' || type === 'note');
    const added = own.filter(({ id }) => !known.current.has(id));
    const isFirst = known.current.size === 0;
    known.current = new Set(own.map(({ id }) => id));
    if (isFirst) useCanvas.setState({ viewMoved: false });
    if (!useCanvas.getState().viewMoved) {
      if (unseen.current || !isInView(extentOf(scene))) fit();
    } else if (added.length > 0) {
      const box = around(
        added.map(({ position, width = 0, height = 0 }) => ({ ...position, width, height })),
      );
      if (!isInView(box))
        void flow.setCenter(box.x + box.width / 2, box.y + box.height / 2, { zoom: flow.getZoom() });
    }
    unseen.current = false;
  });
  useEffect(() => {
    if (ready) keepInView();
  }, [ready, scene.nodes.length, scene.lines.length, width, height]);

  const fitNow = useEffectEvent(fit);
  useEffect(() => {
    if (tidyings.ended > 0) fitNow();
  }, [tidyings.ended]);

  async function tidyUp(): Promise<void> {
    setTidyings(({ ended }) => ({ begun: ended + 1, ended }));
    await tidy().finally(() => setTidyings(({ begun }) => ({ begun, ended: begun })));
  }

  function zoom(way: 'zoomIn' | 'zoomOut'): void {
    markViewMoved();
    void flow[way]();
  }

  const minimapScale = width < 480 || height < 360 ? 1 : 1.5;
  const busy = scene.replay !== undefined || tidyings.begun > tidyings.ended;
  useCommands([
    {
      id: 'tidy',
      label: 'Tidy up',
      group: 'Canvas',
      Icon: Network,
      keys: ['Mod+Shift+L'],
      words: 'auto-layout arrange',
      disabled: busy,
      run: tidyUp,
    },
    {
      id: 'snap',
      label: 'Snap to the grid',
      group: 'Canvas',
      Icon: Grid3x3,
      checked: snap,
      run: () => useView.setState({ snap: !snap }),
    },
    {
      id: 'fit',
      label: 'Fit the team',
      group: 'View',
      Icon: Maximize,
      keys: ['F'],
      onCanvas: true,
      words: 'zoom',
      run: fit,
    },
    {
      id: 'minimap',
      label: 'Minimap',
      group: 'View',
      Icon: MapIcon,
      checked: minimap,
      run: () => useView.setState({ minimap: !minimap }),
    },
  ]);

  return (
    <>
      <Panel position="top-left" className="canvas-tools">
        <div className="view-controls outlined">
          <IconButton label="Zoom out" Icon={Minus} onClick={() => zoom('zoomOut')} />
          <IconButton label="Zoom in" Icon={Plus} onClick={() => zoom('zoomIn')} />
          <IconButton label="Fit the team" Icon={Maximize} onClick={fit} />
          <CommandButton id="minimap" />
        </div>
        {!scene.replay && (
          <div className="view-controls outlined">
            {['undo', 'redo', 'tidy', 'snap', 'add-note'].map((id) => (
              <CommandButton key={id} id={id} />
            ))}
          </div>
        )}
      </Panel>
      {minimap && (
        <MiniMap<FlowNode>
          width={96 * minimapScale}
          height={64 * minimapScale}
          pannable
          zoomable
          ariaLabel="Minimap"
          nodeComponent={MinimapNode}
          onPointerDown={markViewMoved}
        />
      )}
    </>
  );
}
