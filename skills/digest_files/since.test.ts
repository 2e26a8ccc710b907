import { expect, test } from 'vitest';
import { sinceIn } from './since';

const NOW = Date.parse('2027-03-10T08:00Z');

test.each([
  ['What is new since 2027-03-07T07:00:05Z.', '2027-03-07T07:00:05Z'],
  ['The last 7 days', '2027-03-03T08:00Z'],
  ['This week', '2027-03-03T08:00Z'],
  ['The digest for today', '2027-03-09T08:00Z'],
  ['Since 2027-13-45', '2027-03-09T08:00Z'],
])('%s', (request, since) => {
  expect(sinceIn(request, NOW)).toBe(Date.parse(since));
});
