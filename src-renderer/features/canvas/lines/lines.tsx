import {
  BaseEdge,
  type Edge as BaseFlowEdge,
  EdgeLabelRenderer,
  type EdgeProps,
  useReactFlow,
} from '@xyflow/react';
import { type ReactElement, type ReactNode, memo } from 'react';
import { routeLabel } from '@domain/routing/routes';
import type { Via } from '@protocol/events/events';
import { DEFAULT_REVISIONS, type Edge } from '@protocol/team/team';
import { onEdge } from '../../../entities/team/breakpoints';
import type { Box } from '../../../entities/team/layout';
import { select } from '../../../entities/window/selection';
import { PATTERNS } from '../../../ui/looks/patterns';
import { toned } from '../../../ui/looks/tone';
import { BreakpointDot } from '../breakpoints';
import type { Line } from '../scene';
import { below, openMenu, useCanvas } from '../store';
import { type Curve, pathOf, pointAt, route } from './route';
import './lines.css';

/** `busy` is the pattern of a request that is open along the edge, and `room` the width for its condition. */
type LineData = { edge: Edge; index: number; curve: Curve; room?: number; busy?: Via };
export type FlowEdge = BaseFlowEdge<LineData, 'line'>;

/** Its corners are worked out, since a `transform` on each edge would slow every frame of a large team. */
function Arrow({ curve }: { curve: Curve }): ReactElement {
  const [tip, tail] = [curve[3], pointAt(curve, 0.95)];
  const angle = Math.atan2(tip.y - tail.y, tip.x - tail.x);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const corner = (x: number, y: number): string =>
    `${tip.x + x * cos - y * sin} ${tip.y + x * sin + y * cos}`;
  return <path className="arrow" d={`M${corner(1, 0)} ${corner(-7, 4.5)} ${corner(-7, -4.5)}z`} />;
}

interface LabelProps {
  curve: Curve;
  via: Via;
  detail?: string;
  /** Stands in the place of the pattern's name. */
  condition?: string;
  room?: number;
  state?: 'selected' | 'busy';
  /** Its edge's place in the team's list, if it has an edge. */
  index?: number;
  children?: ReactNode;
}

/** The edge itself takes the keyboard's focus, so its label is for the pointer alone. */
function Label({ curve, via, detail, condition, room, state, index, children }: LabelProps): ReactElement {
  const { x, y } = pointAt(curve, 0.5);
  const { Icon, label, tone } = PATTERNS[via];
  return (
    <div className="line-marks" data-id={index} style={{ left: x, top: y }}>
      <button
        type="button"
        tabIndex={-1}
        disabled={index === undefined}
        className="line-label nopan row raised"
        data-state={state}
        style={{ ...toned(tone), maxWidth: room }}
        onClick={({ currentTarget }) => {
          if (index === undefined) return;
          select({ type: 'edge', index });
          openMenu({ type: 'edge', index, at: below(currentTarget) });
        }}
      >
        <Icon />
        {condition ? (
          <span className="line-condition" title={condition}>
            {condition}
          </span>
        ) : (
          label
        )}
        {detail}
      </button>
      {children}
    </div>
  );
}

function detailOf({ kind, required, max_revisions = DEFAULT_REVISIONS }: Edge): string | undefined {
  if (kind === 'review') return ` ×${max_revisions}`;
  return kind === 'delegate' && required ? ' (must)' : undefined;
}

/** Apart from the line, which is drawn again with every move of either end. */
const EdgeBreakpoint = memo(({ edge }: { edge: Edge }) => (
  <BreakpointDot point={onEdge(edge)} name={`${edge.from} → ${edge.to}`} />
));

function EdgeLine({ data, selected }: EdgeProps<FlowEdge>): ReactElement | null {
  if (!data) return null;
  const { edge, index, curve, room, busy } = data;
  const via = busy ?? edge.kind;
  const state = selected ? 'selected' : busy && 'busy';
  return (
    <g className="line" data-via={edge.kind} data-state={state} style={toned(PATTERNS[via].tone)}>
      <BaseEdge path={pathOf(curve)} className="stroke" />
      {edge.kind === 'handoff' && <path d={pathOf(curve)} className="hollow" />}
      <Arrow curve={curve} />
      <EdgeLabelRenderer>
        <Label
          curve={curve}
          via={via}
          detail={via === edge.kind ? detailOf(edge) : undefined}
          condition={routeLabel(edge)}
          room={room}
          state={state}
          index={index}
        >
          <EdgeBreakpoint edge={edge} />
        </Label>
      </EdgeLabelRenderer>
    </g>
  );
}

export const EDGE_TYPES = { line: EdgeLine };

/** An edge of an agent that is being dragged. Its label comes back at the drop. */
export function LiftedLine({ edge, curve, busy }: LineData): ReactElement {
  return (
    <g className="line" data-via={edge.kind} style={toned(PATTERNS[busy ?? edge.kind].tone)}>
      <path d={pathOf(curve)} className="stroke" />
      {edge.kind === 'handoff' && <path d={pathOf(curve)} className="hollow" />}
      <Arrow curve={curve} />
    </g>
  );
}

/** A request that is open, or a message that is on its way, between two who have no edge. `bare` has no label. */
export function PassingLine({
  via,
  curve,
  bare,
}: Pick<Line, 'via' | 'curve'> & { bare?: boolean }): ReactElement {
  return (
    <>
      <svg className="line passing" style={toned(PATTERNS[via].tone)} aria-hidden>
        <path d={pathOf(curve)} className="stroke" />
      </svg>
      {!bare && <Label curve={curve} via={via} state="busy" />}
    </>
  );
}

/** An edge that was dropped on empty canvas stays in sight while its agent is chosen. */
export function OfferedLine({ boxes }: { boxes: Map<string, Box> }): ReactElement | null {
  const flow = useReactFlow();
  const menu = useCanvas((store) => store.menu);
  const from = menu?.type === 'add' && menu.from !== undefined && boxes.get(menu.from);
  if (!from) return null;
  const end = { ...flow.screenToFlowPosition(menu.at, { snapToGrid: false }), width: 0, height: 0 };
  return <PassingLine via="delegate" curve={route(from, end, [])} bare />;
}
