import { expect, test } from 'vitest';
import { AGENT_SIZE } from '../../entities/team/layout';
import { crosses, route } from './lines/route';
import { placeUser } from './scene';

const at = (x: number, y: number) => ({ x, y, ...AGENT_SIZE });

test.each([
  ['nobody near', []],
  ['an agent above', [at(0, -132)]],
  ['an agent partly above', [at(96, -156)]],
  ['agents above and to the left', [at(0, -132), at(-348, 0)]],
])('with %s, the line from the user to the lead passes behind nobody', (_, others) => {
  const boxes = [at(0, 0), ...others];
  expect(crosses(route(placeUser(boxes[0], boxes), boxes[0], boxes), boxes)).toBe(false);
});
