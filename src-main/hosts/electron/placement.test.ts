import { expect, test } from 'vitest';
import { onScreen } from './placement';

const laptop = { x: 0, y: 24, width: 1440, height: 876 };
const monitor = { x: 1440, y: 0, width: 2560, height: 1440 };
const bounds = { x: 1600, y: 100, width: 2000, height: 800 };

test('a window stays on its screen, and comes back from one that is gone', () => {
  expect(onScreen(bounds, [laptop, monitor])).toEqual(bounds);
  expect(onScreen(bounds, [laptop])).toEqual({ x: 0, y: 100, width: 1440, height: 800 });
});
