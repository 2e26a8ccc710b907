// Questions over a table that only a query can answer. A model wrote them. Each answer is worked out from the rows.
import { says } from '../checks';
import type { Item } from '../item';

interface Row {
  date: string;
  place: string;
  thing: string;
  count: number;
  money: number;
}

interface Sample {
  path: string;
  header: string;
  places: string[];
  things: string[];
  line(row: Row): string;
}

/** The answer is a name, or a number that may be rounded to two places. */
type Question = [
  id: string,
  team: 'data' | 'folder',
  words: string,
  answer: (rows: Row[]) => string | number,
];

const ROWS = 180;

const SHOP: Sample = {
  path: 'orders.csv',
  header: 'Date,Store,Product,Units,Revenue',
  places: ['Leeds', 'York', 'Hull', 'Bath'],
  things: ['Kettle', 'Toaster', 'Blender', 'Fan', 'Iron'],
  line: ({ date, place, thing, count, money }) => [date, place, thing, count, money].join(),
};

const REPAIRS: Sample = {
  path: 'workshop 2025.csv',
  header: 'Workshop jobs, 2025\n\nDay;Mechanic;Vehicle type;Hours worked;Billed (EUR)',
  places: ['Ilse', 'Marek', 'Noor', 'Tomas'],
  things: ['Van', 'Scooter', 'Tractor', 'Bus', 'Lorry'],
  line: ({ date, place, thing, count, money }) =>
    [date.split('-').toReversed().join('.'), place, thing, count, String(money).replace('.', ',')].join(';'),
};

const FARM: Sample = {
  path: 'harvest/deliveries.tsv',
  header: 'Delivered\tGrower\tFruit\tCrates\tPaid',
  places: ['Alder Farm', 'Brookside', 'Hilltop', 'Moor End'],
  things: ['Cherry', 'Peach', 'Plum', 'Pear', 'Quince'],
  line: ({ date, place, thing, count, money }) =>
    [date, place, thing, count, `£${money.toFixed(2)}`].join('\t'),
};

function rowsOf({ places, things }: Sample, seed: number): Row[] {
  let state = seed;
  const below = (limit: number): number => (state = (state * 48_271) % 2_147_483_647) % limit;
  return Array.from({ length: ROWS }, () => ({
    date: new Date(Date.UTC(2025, 0, 1 + below(180))).toISOString().slice(0, 10),
    place: places[below(places.length)] ?? '',
    thing: things[below(things.length)] ?? '',
    count: 1 + below(12),
    money: (2000 + below(40_000)) / 100,
  }));
}

const sum = (rows: Row[], key: 'count' | 'money'): number => rows.reduce((all, row) => all + row[key], 0);
const only = (rows: Row[], ...words: string[]): Row[] =>
  rows.filter(({ place, thing, date }) =>
    words.every((word) => [place, thing, date.slice(0, 7)].includes(word)),
  );

function ranked(rows: Row[], by: 'place' | 'thing', measure: (group: Row[]) => number): string[] {
  const of = (name: string): number => measure(only(rows, name));
  return [...new Set(rows.map((row) => row[by]))].sort((a, b) => of(b) - of(a));
}

const OF_SHOP: Question[] = [
  ['count', 'data', 'How many orders did the York store have?', (rows) => only(rows, 'York').length],
  ['units', 'folder', 'How many kettles were sold?', (rows) => sum(only(rows, 'Kettle'), 'count')],
  [
    'best',
    'data',
    'Which store made the most money?',
    (rows) => ranked(rows, 'place', (own) => sum(own, 'money'))[0] ?? '',
  ],
  ['month', 'folder', 'What revenue did we make in March?', (rows) => sum(only(rows, '2025-03'), 'money')],
  [
    'mean',
    'data',
    'What is the average revenue of an order for fans?',
    (rows) => sum(only(rows, 'Fan'), 'money') / only(rows, 'Fan').length,
  ],
  [
    'two',
    'folder',
    'What did toasters bring in at Hull?',
    (rows) => sum(only(rows, 'Toaster', 'Hull'), 'money'),
  ],
];

const OF_REPAIRS: Question[] = [
  ['count', 'folder', 'How many jobs did Noor do?', (rows) => only(rows, 'Noor').length],
  ['units', 'data', 'How many hours went into tractors?', (rows) => sum(only(rows, 'Tractor'), 'count')],
  [
    'least',
    'folder',
    'Which mechanic billed the least?',
    (rows) => ranked(rows, 'place', (own) => sum(own, 'money')).at(-1) ?? '',
  ],
  ['month', 'data', 'How much was billed in February?', (rows) => sum(only(rows, '2025-02'), 'money')],
  [
    'mean',
    'folder',
    'On average, how many hours does a job on a bus take?',
    (rows) => sum(only(rows, 'Bus'), 'count') / only(rows, 'Bus').length,
  ],
  ['two', 'data', 'What did Marek bill for vans?', (rows) => sum(only(rows, 'Marek', 'Van'), 'money')],
  [
    'over',
    'data',
    'How often did a job take more than 10 hours?',
    (rows) => rows.filter(({ count }) => count > 10).length,
  ],
  [
    'all',
    'folder',
    'Tell me what the workshop billed for lorries.',
    (rows) => sum(only(rows, 'Lorry'), 'money'),
  ],
];

const OF_FARM: Question[] = [
  ['count', 'data', 'How many deliveries came from Hilltop?', (rows) => only(rows, 'Hilltop').length],
  ['units', 'folder', 'How many crates of peaches did we get?', (rows) => sum(only(rows, 'Peach'), 'count')],
  [
    'best',
    'data',
    'Which fruit cost us the most?',
    (rows) => ranked(rows, 'thing', (own) => sum(own, 'money'))[0] ?? '',
  ],
  ['month', 'folder', 'What did we pay in April?', (rows) => sum(only(rows, '2025-04'), 'money')],
  [
    'mean',
    'data',
    'What do we pay for a delivery of cherries, on average?',
    (rows) => sum(only(rows, 'Cherry'), 'money') / only(rows, 'Cherry').length,
  ],
  [
    'two',
    'folder',
    'How much has Moor End been paid for plums?',
    (rows) => sum(only(rows, 'Moor End', 'Plum'), 'money'),
  ],
  [
    'largest',
    'folder',
    'What was the largest payment to Brookside?',
    (rows) => Math.max(...only(rows, 'Brookside').map(({ money }) => money)),
  ],
  [
    'but',
    'data',
    'How many crates came from growers other than Alder Farm?',
    (rows) => sum(rows, 'count') - sum(only(rows, 'Alder Farm'), 'count'),
  ],
];

const saysNumber =
  (wanted: number): Item['checks'][number] =>
  ({ answer }) =>
    (answer.match(/\d[\d,]*(\.\d+)?/g) ?? []).some(
      (text) => Math.abs(Number(text.replaceAll(',', '')) - wanted) < 0.0051,
    )
      ? undefined
      : `The answer lacks ${wanted}.`;

function itemsOf(name: string, sample: Sample, seed: number, questions: Question[]): Item[] {
  const rows = rowsOf(sample, seed);
  const files = { [sample.path]: [sample.header, ...rows.map(sample.line), ''].join('\n') };
  return questions.map(([id, team, words, answerOf]) => {
    const wanted = answerOf(rows);
    return {
      id: `${name}-${id}`,
      team,
      files,
      turns: [words],
      checks: [typeof wanted === 'string' ? says(wanted) : saysNumber(wanted)],
    };
  });
}

export const tableItems = (isHeldOut: boolean): Item[] =>
  isHeldOut
    ? itemsOf('farm', FARM, 41, OF_FARM)
    : [...itemsOf('shop', SHOP, 7, OF_SHOP), ...itemsOf('repairs', REPAIRS, 29, OF_REPAIRS)];
