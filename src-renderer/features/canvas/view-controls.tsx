import { Panel, useViewportStore, useReactFlow } from '@xyflow/react';
import { Maximize, Minus, Plus } from 'lucide-react';
import { type ReactElement, useEffect, useEffectEvent } from 'react';
import type { Box } from '../../state/layout';
import { IconButton } from '../../ui/button';

export const FIT = { padding: '28px', maxZoom: 1 } as const;

/** Zoom buttons. It also brings everyone into view when someone joins or the pane's size changes. */
export function ViewControls({ boxes }: { boxes: Map<string, Box> }): ReactElement {
  const flow = useReactFlow();
  const width = useViewportStore((store) => store.width);
  const height = useViewportStore((store) => store.height);

  const keepInView = useEffectEvent(() => {
    const { x, y, zoom } = flow.getViewport();
    const isOutside = (box: Box): boolean =>
      box.x * zoom + x < 0 ||
      box.y * zoom + y < 0 ||
      (box.x + box.width) * zoom + x > width ||
      (box.y + box.height) * zoom + y > height;
    if ([...boxes.values()].some(isOutside)) void flow.fitView(FIT);
  });
  useEffect(() => keepInView(), [boxes.size, width, height]);

  return (
    <Panel position="bottom-left" className="view-controls">
      <IconButton label="Zoom out" Icon={Minus} onClick={() => void flow.zoomOut()} />
      <IconButton label="Zoom in" Icon={Plus} onClick={() => void flow.zoomIn()} />
      <IconButton label="Fit the team" Icon={Maximize} onClick={() => void flow.fitView(FIT)} />
    </Panel>
  );
}
