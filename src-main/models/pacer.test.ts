import { expect, onTestFinished, test, vi } from 'vitest';
import { Pacer } from './pacer';

/** When each batch of a stream of four-letter tokens is passed on, in its first second. */
function passesAt(msPerToken: number) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const began = performance.now();
  const times: number[] = [];
  const pacer = new Pacer(() => times.push(performance.now() - began));
  for (let at = 0; at < 1000; at += msPerToken) {
    pacer.gathered('word');
    vi.advanceTimersByTime(msPerToken);
  }
  pacer.flush();
  vi.runAllTimers();
  return times;
}

test('a slow stream is passed on at once, then twice a second, and its rest at the end', () => {
  expect(passesAt(100)).toEqual([20, 520, 1000]);
});

test('a fast stream is passed on more often, but never at every token', () => {
  expect(passesAt(10).length).toBe(14);
  expect(passesAt(1).length).toBe(50);
});
