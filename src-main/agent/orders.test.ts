import { expect, test } from 'vitest';
import { orderedAgents, ordersSaving } from './orders';

const TEAM = [
  { id: 'coder', name: 'Coder' },
  { id: 'writer', name: 'Writer' },
  { id: 'r2', name: 'Fact Checker' },
];

test.each([
  ['Have the coder write an example, and the writer explain it.', ['coder', 'writer']],
  ['Ask the WRITER for a poem, then have our coder print it', ['writer', 'coder']],
  ['Could you let Fact Checker read it? Then get the writer to shorten it.', ['r2', 'writer']],
  ['Have the coder write it. Don’t ask the writer for anything.', ['coder']],
  ['If it is long, have the writer shorten it.', []],
  ['Ask the coder about Herbert and the writer of Dune.', ['coder']],
  ['Why did you ask the writer for that?', []],
  ['Compare the coder and the writer in this story.', []],
])('%j orders %j', (request, ids) => {
  expect(orderedAgents(request, TEAM).map(({ id }) => id)).toEqual(ids);
});

test.each([
  ['Write a function that finds primes, save it and test it.', true],
  ['Save a small script that counts vowels.', true],
  ['Draft a notice and save it in a text file', true],
  ['Write a function that loads and saves it.', false],
  ['Write code to parse a row and save it to the database.', false],
  ['How do I open a picture and save it?', false],
  ['Write a poem, but do not save it.', false],
])('whether %j orders saving', (request, orders) => {
  expect(ordersSaving(request)).toBe(orders);
});
