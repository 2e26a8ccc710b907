import { Panel, getViewportForBounds, useReactFlow, useViewportStore } from '@xyflow/react';
import { Maximize, Minus, Plus } from 'lucide-react';
import { type ReactElement, useEffect, useEffectEvent, useRef } from 'react';
import type { Box } from '../../state/layout';
import { IconButton } from '../../ui/button';
import { pointAt } from './route';
import type { Scene } from './use-scene';

export const MIN_ZOOM = 0.1;
const LABEL = { width: 80, height: 20 };

/** The box around every node and every edge's label. */
function extentOf({ boxes, lines }: Scene): Box {
  const labels = lines.flatMap((line) => {
    if (!line) return [];
    const { x, y } = pointAt(line.curve, 0.5);
    return { x: x - LABEL.width / 2, y: y - LABEL.height / 2, ...LABEL };
  });
  const all = [...boxes.values(), ...labels];
  const x = Math.min(...all.map((box) => box.x));
  const y = Math.min(...all.map((box) => box.y));
  const right = Math.max(...all.map((box) => box.x + box.width));
  const bottom = Math.max(...all.map((box) => box.y + box.height));
  return { x, y, width: right - x, height: bottom - y };
}

/** Zoom buttons. It also brings the whole team into view when that grows past the pane, or the pane shrinks. */
export function ViewControls({ scene }: { scene: Scene }): ReactElement {
  const flow = useReactFlow();
  const width = useViewportStore((store) => store.width);
  const height = useViewportStore((store) => store.height);
  const ready = flow.viewportInitialized && width > 0;
  // A team that arrives whole is centred. One agent stays where it was dropped.
  const unseen = useRef(scene.boxes.size > 1);

  function fit(): void {
    void flow.setViewport(getViewportForBounds(extentOf(scene), width, height, MIN_ZOOM, 1, '28px'));
  }

  const keepInView = useEffectEvent(() => {
    const { x, y, zoom } = flow.getViewport();
    const extent = extentOf(scene);
    const [left, top] = [extent.x * zoom + x, extent.y * zoom + y];
    const room = Math.min(left, top, width - left - extent.width * zoom, height - top - extent.height * zoom);
    if (unseen.current || room <= 4) fit();
    unseen.current = false;
  });
  useEffect(() => {
    if (ready) keepInView();
  }, [ready, scene.boxes.size, scene.lines.length, width, height]);

  return (
    <Panel position="top-left" className="view-controls">
      <IconButton label="Zoom out" Icon={Minus} onClick={() => void flow.zoomOut()} />
      <IconButton label="Zoom in" Icon={Plus} onClick={() => void flow.zoomIn()} />
      <IconButton label="Fit the team" Icon={Maximize} onClick={fit} />
    </Panel>
  );
}
