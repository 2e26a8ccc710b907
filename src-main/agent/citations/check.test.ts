import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unknownNamesIn } from '../../documents/search/unknown-names';
import { citationsIn, cite } from '../../domain/citations/syntax';
import { addCitations, checkCitations } from './check';

const SOURCES = [
  {
    path: 'hr/Terms [old], v2.pdf',
    place: 'page 7',
    text: 'Staff get twenty days of annual leave. Dr. Ames approves it.',
  },
  { path: 'sales.xlsx', place: 'sheet Q1', text: '| total |\n| 12345.678 |' },
  { path: 'costs.csv', place: 'line 2', text: 'item,cost,day\nLamp,40,1.3.2025\nDesk;"1.250,50"' },
];
const [TERMS, SALES, COSTS] = SOURCES.map(cite);

test.each([
  [`Leave is 20 days ${TERMS}.`, undefined],
  [`Leave is 20 days. [Terms [old], v2.pdf, p. 7]`, undefined],
  [`The total is 12,345.68 ${SALES}, or 12.346 ${SALES}.`, undefined],
  [`A lamp cost 40 in 2025, and a desk 1,250.5 ${COSTS}.`, undefined],
  [`In 1999 leave was 20 days, and the total 12346 ${TERMS} ${SALES}.`, undefined],
  ['See `[a.pdf, page 1]` and [b.md](b.md).\n```\n[c.pdf]\n```', undefined],
  [`Leave is 25 days ${TERMS}.`, 'it does not state 25'],
  [`The total is 12,345.60 ${SALES}.`, 'it does not state 12,345.60'],
  ['Leave is 20 days [hr/Terms [old], v2.pdf, page 8].', 'no such passage'],
  ['Leave is 20 days [ales.xlsx].', 'no such passage'],
  [`Parking costs nothing on Sundays ${TERMS}.`, 'none of the sentence’s words'],
])('%s', (answer, fault) => {
  const { text, faults } = checkCitations(answer, SOURCES, 'How was it in 1999?');
  expect(faults).toEqual(fault ? [expect.stringContaining(fault)] : []);
  expect(citationsIn(text).some(({ unsupported }) => unsupported)).toBe(fault !== undefined);
});

test('a figure is not supported for a name that no document has', () => {
  const question = 'What does a lamp cost in Madrid or Oslo in March?';
  const names = unknownNamesIn(question, ['madrid', 'march']);
  const faultsOf = (claim: string) => checkCitations(`${claim} ${COSTS}.`, SOURCES, question, names).faults;
  expect(faultsOf('In Madrid a lamp costs 40')).toEqual([expect.stringContaining('does not name Madrid')]);
  expect(faultsOf('In March a lamp costs 40')).toEqual([]);
  expect(faultsOf('Madrid is not listed, but a lamp costs 40')).toEqual([]);
  expect(unknownNamesIn('Wie viel Urlaub habe ich?', ['urlaub'])).toEqual([]);
});

test('each sentence and row gets the source that it came from, and others get none', () => {
  const answer =
    '# Leave 2\nDr. Ames approves annual leave. Have a nice day!\n1. Total: 12345.68\n| Item | Cost |\n| --- | --- |\n| Lamp | 40 |\nThe documents do not mention annual leave.';
  expect(addCitations(answer, SOURCES, '')).toBe(
    `# Leave 2\nDr. Ames approves annual leave ${TERMS}. Have a nice day!\n1. Total: 12345.68 ${SALES}\n| Item | Cost |\n| --- | --- |\n| Lamp | 40 ${COSTS} |\nThe documents do not mention annual leave.`,
  );
});

test('a sentence that joins the facts of two passages cites both', () => {
  const keys = { path: 'keys.md', place: '', text: 'The caretaker hands out spare keys. Ask on any day.' };
  const cited = (answer: string) => citationsIn(addCitations(answer, [...SOURCES, keys], '')).map(cite);
  expect(cited('Staff get 20 days of leave, and the caretaker has spare keys.')).toEqual([TERMS, cite(keys)]);
  expect(cited('Staff get 20 days of leave, and may ask for it.')).toEqual([TERMS]);
});

test.each([
  ['at the margin', '```\nLamp 40 [c.pdf]\n```'],
  ['in a quotation', '> ```\n> Lamp 40 [c.pdf]\n> ```'],
  ['under an item', '-\n    ```\n    Lamp 40 [c.pdf]\n    ```'],
  ['around another fence', '````\n```\nLamp 40 [c.pdf]\n```\n````'],
])('a fenced block %s has no citation, and gets none', (_, code) => {
  expect(citationsIn(code)).toEqual([]);
  expect(addCitations(`${code}\nA lamp costs 40.`, SOURCES, '')).toBe(`${code}\nA lamp costs 40 ${COSTS}.`);
});

test('an indented line gets a citation under an item, and none as code', () => {
  expect(addCitations('- Costs:\n\n    A lamp costs 40.', SOURCES, '')).toContain(COSTS);
  expect(addCitations('Run:\n\n    lamp = 40', SOURCES, '')).toBe('Run:\n\n    lamp = 40');
  expect(citationsIn(`Costs:\n\n    A lamp costs 40 ${COSTS}.`)).toHaveLength(1);
});

test('a citation is read as it was written, whatever its place is called', () => {
  const property = fc.property(fc.string(), fc.boolean(), (place, unsupported) => {
    const written = cite({ path: 'a, b_[1].docx', place, unsupported });
    expect(citationsIn(`It is so ${written}.`).map(cite)).toEqual([written]);
  });
  fc.assert(property, { seed: 3 });
});
