// All that follows a drag. React Flow hears nothing until the drop, so a move costs no more in a large team than in a small one.
import { ViewportPortal, useViewport } from '@xyflow/react';
import { type ReactElement, type ReactNode, useEffect, useLayoutEffect, useMemo } from 'react';
import type { Moves } from '../../entities/team/fragments';
import { LiftedLine, PassingLine } from './lines/lines';
import { route } from './lines/route';
import { HeldTraffic, Traffic } from './lines/traffic';
import { type Geometry, routeEdges } from './scene';
import { endDrag, nodeElement, noteIndex, useDrag } from './store';
import type { Scene } from './use-scene';

const REACH = 50_000;

/** Other edges find a way round a dragged agent only once it is dropped. */
function geometryWith({ teamEdges, lines, boxes: settled }: Scene, { agents }: Moves): Geometry {
  const boxes = new Map(settled);
  for (const [id, position] of agents) {
    const box = settled.get(id);
    if (box) boxes.set(id, { ...box, ...position });
  }
  // Two agents' edges are all moved or all left, so the moved ones keep their lanes.
  const moved = teamEdges.filter(({ from, to }) => agents.has(from) || agents.has(to));
  const routed = new Map(routeEdges(moved, boxes).map((line, at) => [moved[at], line]));
  return { boxes, lines: teamEdges.map((edge, at) => routed.get(edge) ?? lines[at]) };
}

/** Shifts the dragged nodes' cards from the places that React Flow has for them. */
function useShiftedNodes({ nodes }: Scene): void {
  const { lifted, moves } = useDrag();
  const shifted = useMemo(
    () =>
      nodes.flatMap(({ id, position }) => {
        const card = lifted?.has(id) && nodeElement(id)?.firstElementChild;
        return card instanceof HTMLElement ? { id, position, style: card.style } : [];
      }),
    [nodes, lifted],
  );
  useLayoutEffect(() => () => shifted.forEach(({ style }) => style.removeProperty('transform')), [shifted]);
  useLayoutEffect(() => {
    for (const { id, position, style } of shifted) {
      const index = noteIndex(id);
      const { x, y } = (index === undefined ? moves?.agents.get(id) : moves?.notes.get(index)) ?? position;
      style.setProperty('transform', `translate(${x - position.x}px, ${y - position.y}px)`);
    }
  }, [shifted, moves]);
}

/**
 * It lies outside React Flow's viewport, whose many parts would be laid out and painted with it at each move. The unseen
 * rectangle keeps its bounds the same, without which Chromium sorts the whole page into layers again.
 */
function Overlay({ children }: { children: ReactNode }): ReactElement {
  const { x, y, zoom } = useViewport();
  return (
    <div className="drag-layer" aria-hidden>
      <svg width="100%" height="100%">
        <g transform={`translate(${x} ${y}) scale(${zoom})`}>
          <rect x={-REACH} y={-REACH} width={2 * REACH} height={2 * REACH} />
          {children}
        </g>
      </svg>
    </div>
  );
}

/** The dragged agents' edges, and the requests and messages of a run, which follow their agents too. */
export function DragLayer({ scene }: { scene: Scene }): ReactElement {
  const { runId, edges, passing } = scene;
  const moves = useDrag((drag) => drag.moves);
  const { boxes, lines } = moves ? geometryWith(scene, moves) : scene;
  useShiftedNodes(scene);
  // A canvas that goes in mid-drag hears of no drop.
  useEffect(() => endDrag, []);
  return (
    <>
      <ViewportPortal>
        {[...passing].map(([key, line]) => {
          const [start, end] = [boxes.get(line.from), boxes.get(line.to)];
          const curve = moves && start && end ? route(start, end, [...boxes.values()]) : line.curve;
          return <PassingLine key={key} {...line} curve={curve} />;
        })}
        <HeldTraffic runId={runId} lines={lines} boxes={boxes} />
        <Traffic runId={runId} lines={lines} boxes={boxes} />
      </ViewportPortal>
      {moves && (
        <Overlay>
          {edges.map(({ id, hidden, data }) => {
            const line = hidden && data && lines[data.index];
            return line && <LiftedLine key={id} {...data} curve={line.curve} />;
          })}
        </Overlay>
      )}
    </>
  );
}
