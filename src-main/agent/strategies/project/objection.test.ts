import { expect, test } from 'vitest';
import { objectionTo } from './objection';

const after = 'def average(values):\n    return sum(values) / len(values)';

test.each([
  ['average([1, 3])', 'sum is 4', ': 1.5', 'average([1, 3]) should give 2.0, but seems to give 1.5.'],
  ['average([1, 3])', 'sum is 4', '4 / 2 = 2', undefined],
  ['average([1, 3])', '2 * 2 = 4', '4', undefined],
  ['average([1, 3])', 'sum is 4', 'It gives the mean of them, which is 2.', undefined],
  ['average([1, 3])', 'sum is 4', '}', undefined],
  ['double(1)', 'sum is 4', '1.5', undefined],
])('only another value is an objection: %s, %s, %s', async (call, steps, value, objection) => {
  const replies = [
    { call, value: '2.0' },
    { steps, value },
  ];
  const ask = async () => JSON.stringify(replies.shift());
  expect(await objectionTo('Fix it.', { both: after, after }, ask)).toBe(objection);
});
