import { useState } from 'react';
import { type GroupProps, type PanelProps, usePanelRef } from 'react-resizable-panels';
import { type Pane, useView } from '../entities/window/view';

export interface KeptSize {
  group: Pick<GroupProps, 'onLayoutChanged'>;
  panel: Pick<PanelProps, 'defaultSize' | 'groupResizeBehavior'> & {
    panelRef: ReturnType<typeof usePanelRef>;
  };
}

/** Remembers the size that the user gives a pane. One that a small window forces on it is not kept. */
export function useKeptSize(pane: Pane, collapsedSize = 0): KeptSize {
  const panelRef = usePanelRef();
  const [defaultSize] = useState(() => useView.getState()[pane]);
  function keep(): void {
    const size = Math.round(panelRef.current?.getSize().inPixels ?? 0);
    if (size > collapsedSize + 1) useView.setState({ [pane]: size });
  }
  return {
    // After a key press, the pane has its size only once it is drawn.
    group: {
      onLayoutChanged: (_, { isUserInteraction }) => isUserInteraction && requestAnimationFrame(keep),
    },
    panel: {
      panelRef,
      defaultSize,
      groupResizeBehavior: typeof defaultSize === 'string' ? 'preserve-relative-size' : 'preserve-pixel-size',
    },
  };
}
