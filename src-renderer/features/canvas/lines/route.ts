// The geometry of edges. They leave an agent on whichever side suits, so a team can be drawn in any direction.
import type { Box, Point } from '../../../entities/team/layout';

/** A cubic Bézier curve. */
export type Curve = [Point, Point, Point, Point];

/** An edge's place among those that join the same two agents. */
interface Lane {
  index: number;
  count: number;
}

const LEFT = { x: -1, y: 0 };
const RIGHT = { x: 1, y: 0 };
const UP = { x: 0, y: -1 };
const DOWN = { x: 0, y: 1 };
/** Room for a label and an arrowhead, side by side and one above the other. */
const LEAST_GAP = { x: 96, y: 44 };
/** From one agent's centre to the other's, for an edge that turns a corner. */
const LEAST_STEP = { x: 96, y: 84 };
/** From one lane to the next, so that their labels do not touch. */
const LANE_GAP = { x: 96, y: 26 };
const DETOUR = 72;
/** From an agent's side to an edge's end. The dot that edges are drawn from sits on the right side. */
const clearanceAt = (side: Point): number => (side === RIGHT ? 6 : 3);

export function pointAt([a, b, c, d]: Curve, t: number): Point {
  const u = 1 - t;
  const mix = (axis: keyof Point): number =>
    u ** 3 * a[axis] + 3 * u * u * t * b[axis] + 3 * u * t * t * c[axis] + t ** 3 * d[axis];
  return { x: mix('x'), y: mix('y') };
}

export function pathOf([a, b, c, d]: Curve): string {
  return `M${a.x} ${a.y}C${b.x} ${b.y} ${c.x} ${c.y} ${d.x} ${d.y}`;
}

export const reversed = ([a, b, c, d]: Curve): Curve => [d, c, b, a];

const moved = (point: Point, way: Point, by: number): Point => ({
  x: point.x + way.x * by,
  y: point.y + way.y * by,
});

const centreOf = ({ x, y, width, height }: Box): Point => ({ x: x + width / 2, y: y + height / 2 });

function portOf(box: Box, side: Point): Point {
  return moved(centreOf(box), side, (side.x === 0 ? box.height : box.width) / 2 + clearanceAt(side));
}

function curveBetween(from: Box, fromSide: Point, to: Box, toSide: Point, { index, count }: Lane): Curve {
  const sideways = fromSide.x !== 0;
  const along = sideways ? DOWN : RIGHT;
  const lane = index - (count - 1) / 2;
  const spread = lane * (sideways ? LANE_GAP.y : LANE_GAP.x);
  const portShift = lane * Math.min(sideways ? 22 : 56, (sideways ? 80 : 170) / count);
  const start = moved(portOf(from, fromSide), along, portShift);
  const end = moved(portOf(to, toSide), along, portShift);
  const distance = Math.abs(sideways ? end.x - start.x : end.y - start.y);
  const isDetour = fromSide === toSide;
  // The middle of a curve moves three quarters as far as its two control points do.
  const reach = isDetour ? DETOUR + (index * (sideways ? LANE_GAP.x : LANE_GAP.y)) / 0.75 : distance / 2;
  const bow = isDetour ? 0 : (spread - portShift) / 0.75;
  const control = (point: Point, side: Point): Point => moved(moved(point, side, reach), along, bow);
  return [start, control(start, fromSide), control(end, toSide), end];
}

/**
 * The quarter turns from an agent to one that is a step down and aside: out of its side and into the other's top, or
 * out of its bottom and into the other's side. There are none unless the step has room for a label.
 */
function elbowsDown(upper: Box, lower: Box): Curve[] {
  const [high, low] = [centreOf(upper), centreOf(lower)];
  const [side, farSide] = low.x > high.x ? [RIGHT, LEFT] : [LEFT, RIGHT];
  const step = Math.abs(low.x - high.x);
  if (step < LEAST_STEP.x || low.y - high.y < LEAST_STEP.y) return [];
  // Where one lies partly under the other, the edge meets the middle of the part that juts out.
  const aside = (box: Box): number => Math.max(0, (box.width - step) / 2);
  const turn = (start: Point, corner: Point, end: Point): Curve => {
    const toward = ({ x, y }: Point): Point => ({ x: (x + 3 * corner.x) / 4, y: (y + 3 * corner.y) / 4 });
    return [start, toward(start), toward(end), end];
  };
  const [out, top] = [portOf(upper, side), moved(portOf(lower, UP), side, aside(lower))];
  const [bottom, into] = [moved(portOf(upper, DOWN), farSide, aside(upper)), portOf(lower, farSide)];
  return [turn(bottom, { x: bottom.x, y: into.y }, into), turn(out, { x: top.x, y: out.y }, top)];
}

function elbows(from: Box, to: Box, { index, count }: Lane): Curve[] {
  if (count > 2) return [];
  const both = to.y > from.y ? elbowsDown(from, to) : elbowsDown(to, from).map(reversed);
  if (count === 2) return both.slice(index, index + 1);
  // An edge would rather leave by the side, as most do.
  return to.y > from.y ? both.toReversed() : both;
}

export function crosses(curve: Curve, boxes: Box[]): boolean {
  return [0.15, 0.3, 0.5, 0.7, 0.85].some((t) => {
    const { x, y } = pointAt(curve, t);
    return boxes.some((box) => x > box.x && x < box.x + box.width && y > box.y && y < box.y + box.height);
  });
}

/** The most direct curve that passes behind none of `boxes`, or else the most direct. */
export function route(from: Box, to: Box, boxes: Box[], lane: Lane = { index: 0, count: 1 }): Curve {
  const gapX = Math.max(to.x - from.x - from.width, from.x - to.x - to.width);
  const gapY = Math.max(to.y - from.y - from.height, from.y - to.y - to.height);
  const across =
    to.x > from.x ? curveBetween(from, RIGHT, to, LEFT, lane) : curveBetween(from, LEFT, to, RIGHT, lane);
  const down =
    to.y > from.y ? curveBetween(from, DOWN, to, UP, lane) : curveBetween(from, UP, to, DOWN, lane);
  const choices = [
    ...(gapX >= LEAST_GAP.x ? [across] : []),
    ...(gapY >= LEAST_GAP.y ? [down] : []),
    ...elbows(from, to, lane),
    ...(gapY > gapX ? [RIGHT, LEFT] : [DOWN, UP]).map((side) => curveBetween(from, side, to, side, lane)),
  ];
  return choices.find((curve) => !crosses(curve, boxes)) ?? choices[0] ?? across;
}

const LABEL = { height: 30, margin: 10, least: 64, most: 200 };

/** How wide a label at the curve's middle can be, and cover none of `boxes` nor the arrowhead. */
export function labelRoom(curve: Curve, boxes: Box[]): number {
  const { x, y } = pointAt(curve, 0.5);
  const rooms = boxes
    .filter((box) => Math.abs(centreOf(box).y - y) < (box.height + LABEL.height) / 2)
    .map((box) => 2 * (Math.abs(centreOf(box).x - x) - LABEL.margin) - box.width);
  return Math.max(LABEL.least, Math.min(LABEL.most, ...rooms));
}
