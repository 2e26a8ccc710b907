import { expect, test } from 'vitest';
import { around } from '../../../entities/team/layout';
import { crosses, labelRoom, pointAt, route } from './route';

const at = (x: number, y: number) => ({ x, y, width: 216, height: 108 });
const LABEL = { width: 90, height: 18 };

test.each([
  ['beside', at(400, 30)],
  ['below', at(20, 300)],
  ['close below', at(0, 130)],
  ['close beside', at(240, 0)],
])('the labels of edges to an agent %s do not touch, whichever way they lead', (_, other) => {
  const one = at(0, 0);
  const middles = [0, 1, 2].map((index) => {
    const [from, to] = index === 1 ? [other, one] : [one, other];
    return pointAt(route(from, to, [one, other], { index, count: 3 }), 0.5);
  });
  for (const a of middles) {
    expect(
      middles.filter((b) => Math.abs(a.x - b.x) < LABEL.width && Math.abs(a.y - b.y) < LABEL.height),
    ).toEqual([a]);
  }
});

test('an edge goes round an agent that stands in its way', () => {
  const boxes = [at(0, 0), at(0, 132), at(0, 264)];
  expect(pointAt(route(boxes[0], boxes[2], boxes), 0.5).x).toBeGreaterThan(216);
});

test.each([
  [120, 132],
  [-180, 120],
  [252, 132],
  [144, -132],
])('an edge to an agent %i across and %i down turns one corner, and loops round neither', (x, y) => {
  const boxes = [at(0, 0), at(x, y)];
  const both = around(boxes);
  for (const index of [0, 1]) {
    const curve = route(boxes[0], boxes[1], boxes, { index, count: 2 });
    expect(crosses(curve, boxes)).toBe(false);
    expect(around([both, ...curve.map((point) => ({ ...point, width: 0, height: 0 }))])).toEqual(both);
  }
});

test.each([
  ['in the next column', [at(348, 0)]],
  ['in the next column, a row down', [at(348, 132), at(348, 0)]],
  ['behind another', [at(0, 264), at(0, 132)]],
  ['far below', [at(0, 300)]],
])('a long label on an edge to an agent %s covers no agent', (_, others) => {
  const boxes = [at(0, 0), ...others];
  const curve = route(boxes[0], boxes[1], boxes);
  const { x, y } = pointAt(curve, 0.5);
  const half = labelRoom(curve, boxes) / 2;
  const covered = boxes.filter(
    (box) => x + half > box.x && x - half < box.x + box.width && y + 9 > box.y && y - 9 < box.y + box.height,
  );
  expect(covered).toEqual([]);
  expect(half).toBeGreaterThan(40);
});
