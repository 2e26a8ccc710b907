import { useReactFlow } from '@xyflow/react';
import type { ReactElement } from 'react';
import type { Box } from '../../state/layout';
import { PassingLine } from './lines';
import { route } from './route';
import { useCanvas } from './store';

/** An edge that was dropped on empty canvas stays in sight while its agent is chosen. */
export function OfferedLine({ boxes }: { boxes: Map<string, Box> }): ReactElement | null {
  const flow = useReactFlow();
  const menu = useCanvas((store) => store.menu);
  const from = menu?.type === 'add' && menu.from !== undefined && boxes.get(menu.from);
  if (!from) return null;
  const end = { ...flow.screenToFlowPosition(menu.at, { snapToGrid: false }), width: 0, height: 0 };
  return <PassingLine via="delegate" curve={route(from, end, [])} bare />;
}
