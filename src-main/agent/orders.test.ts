import { expect, test } from 'vitest';
import { orderedAgents, ordersLookingUp, ordersOnlySaving, ordersRunning, ordersSaving } from './orders';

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
  ['Have the coder check if 91 is prime, and give only the result.', ['coder']],
  ['Have Coder add 2 and 3, then ask the writer.', ['coder', 'writer']],
  ['I want you to ask the writer, not the coder.', ['writer']],
  ['I’d like the coder to write it, and the writer to explain it.', ['coder', 'writer']],
  ['I need the writer name. My sister says to let the writer pick.', []],
  ['Ask the writer only if needed.', []],
  ['I am late and have writer problems. We have the coder issue too.', []],
  ['You cannot ask the writer. There is no need to ask the coder.', []],
  ['Translate to French: Please ask the writer to call me.', []],
  ['Translate "Hello. Ask the writer to call me".', []],
  ['Get the writer’s address.', []],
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
  ['Explain how to open a picture and save it', false],
  ['Save the whales: give me five slogans', false],
  ['Ask for a poem, then save it as poem.txt.', true],
  ['You didn’t save it. Please save the poem as poem.txt.', true],
  ['Save a tenth of 2400 euros each month: how much is that after a year?', false],
  ['Save it as "story.txt".', true],
  ['Save a haiku about rain as rain.txt.', true],
  ['Write a guide on how to brew tea, and save it.', true],
  ['Could you write a haiku and save it?', true],
  ['Write a poem, but do not save it.', false],
])('whether %j orders saving', (request, orders) => {
  expect(ordersSaving(request)).toBe(orders);
});

test.each([
  ['You didn’t save it. Please save the poem as poem.txt.', true],
  ['Save a script that adds, as add.py.', false],
  ['Save the population of France as people.txt.', false],
  ['Write a poem that does not rhyme. Save it as poem.txt.', false],
  ['Save this as notes.txt: buy milk.', false],
  ['Save the code as add.py and run it.', false],
  ['Shorten it. Save it as short.txt.', false],
])('whether %j orders only that what is there be saved', (request, only) => {
  expect(ordersOnlySaving(request)).toBe(only);
});

test.each([
  ['Write f in f.py, then test it.', true],
  ['Write clean.py. I will review and run it.', false],
  ['Write clean.py, but do not go and run it.', false],
  ['Write clean.py, and run it only if I say so.', false],
])('whether %j orders a run', (request, orders) => expect(ordersRunning(request)).toBe(orders));

test.each([
  ['Look up the hotel limits and write a note.', true],
  ['Check the travel policy, then draft an email.', true],
  ['Could you find out who leads IT?', true],
  ['Check the spelling in this text, and find the errors.', false],
  ['Research shows sleep matters. Write a poem about science and research.', false],
  ['Write a function to sort a list and search for an item.', false],
  ['Don’t look up anything. Translate: look up the number.', false],
])('%j orders a lookup: %s', (request, wanted) => expect(ordersLookingUp(request)).toBe(wanted));
