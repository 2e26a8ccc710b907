// What a column's cells mean. One value that can be read in only one way settles the way for all of them.
import { type WrittenDate, readDate } from './dates';
import { AMBIGUOUS, quoted, rowsInWords } from './grid';
import { type WrittenNumber, readNumber } from './numbers';

export type Value = string | number | null;

export interface Column {
  type: 'number' | 'date' | 'text';
  values: Value[];
  /** What was in doubt, or could not be read. */
  notes: string[];
}

/** How the rest of the file writes things. Without `isSure`, that is only the custom for its separator. */
export interface Habits {
  number: { way: 'point' | 'comma'; isSure: boolean };
  date: { way: keyof WrittenDate; isSure: boolean };
}

export interface Cells {
  name: string;
  cells: (string | number)[];
  /** The place of each among the file's rows. */
  places: number[];
}

const NO_VALUE = /^(?:[-–—?.]+|n\/?a|n\.a\.|null|none|nan|#[A-Z/0]+[!?]?)$/i;
/** With fewer, and other cells that have digits too, it is a column of codes such as 12 and 12a. */
const SURE_SHARE = 0.9;
const MOST_KNOWN = 5000;

const asNumber = (cell: string | number): WrittenNumber | undefined =>
  typeof cell === 'number' ? { point: cell, comma: cell } : readNumber(cell);
const asDate = (cell: string | number): WrittenDate | undefined =>
  typeof cell === 'number' ? undefined : readDate(cell);

type Readings<Way extends string> = (Partial<Record<Way, string | number>> | undefined)[];

/** How many values make sense only in each of the two ways. */
function votes<Way extends string>(readings: Readings<Way>, [a, b]: readonly [Way, Way]): [number, number] {
  let [onlyA, onlyB] = [0, 0];
  for (const one of readings) {
    if (one && one[b] === undefined) onlyA += 1;
    else if (one && one[a] === undefined) onlyB += 1;
  }
  return [onlyA, onlyB];
}

const MARKS = ['point', 'comma'] as const;
const ORDERS = ['monthFirst', 'dayFirst'] as const;

export function habitsOf(sample: (string | number)[], hasSemicolons: boolean): Habits {
  const [points, commas] = votes(sample.map(asNumber), MARKS);
  const [months, days] = votes(sample.map(asDate), ORDERS);
  const hasCommas = points === commas ? hasSemicolons : commas > points;
  const isDayFirst = months === days ? hasCommas : days > months;
  return {
    number: { way: hasCommas ? 'comma' : 'point', isSure: points > 0 !== commas > 0 },
    date: { way: isDayFirst ? 'dayFirst' : 'monthFirst', isSure: months > 0 !== days > 0 },
  };
}

function settle<Way extends string>(
  { name, cells, places }: Cells,
  readings: Readings<Way>,
  ways: readonly [Way, Way],
  habit: { way: Way; isSure: boolean },
): Omit<Column, 'type'> {
  const [a, b] = votes(readings, ways);
  const way = a === b ? habit.way : ways[a > b ? 0 : 1];
  const other = ways[way === ways[0] ? 1 : 0];
  const isSure = a + b === 0 ? habit.isSure : a === 0 || b === 0;
  const doubt = isSure
    ? -1
    : readings.findIndex((one) => one?.[way] !== undefined && (one[other] ?? one[way]) !== one[way]);
  const unread = cells.flatMap((cell, at) => (cell !== '' && !readings[at] ? [at] : []));
  const notes = [
    doubt >= 0 &&
      `${AMBIGUOUS} in "${name}", ${quoted(cells[doubt])} in row ${places[doubt]! + 1} was read as ${readings[doubt]?.[way]}, and could be ${readings[doubt]?.[other]}. So could others like it.`,
    unread.length > 0 &&
      `"${name}" is NULL in ${rowsInWords(unread.map((at) => places[at]!))}, where it has text such as ${quoted(cells[unread[0]!])}.`,
  ];
  return {
    values: readings.map((one) => one?.[way] ?? one?.[other] ?? null),
    notes: notes.filter((note) => note !== false),
  };
}

/** Undefined where too few of the cells can be read so. It then stops early. */
function readAll<Reading>(
  cells: Cells['cells'],
  read: (cell: string | number) => Reading | undefined,
): (Reading | undefined)[] | undefined {
  const readings: (Reading | undefined)[] = [];
  // A column of dates repeats itself, and each takes long to read.
  const known = new Map<string | number, Reading | undefined>();
  let [good, words, codes] = [0, 0, 0];
  for (const cell of cells) {
    const reading = cell === '' ? undefined : (known.get(cell) ?? read(cell));
    if (known.size < MOST_KNOWN) known.set(cell, reading);
    readings.push(reading);
    if (reading) good += 1;
    // A code such as 00123 would be lost.
    else if (/^\d+$/.test(String(cell))) return undefined;
    else if (/\d/.test(String(cell)) && !NO_VALUE.test(String(cell))) codes += 1;
    else if (cell !== '' && !NO_VALUE.test(String(cell))) words += 1;
    if (words > cells.length / 2 || codes > cells.length * (1 - SURE_SHARE)) return undefined;
  }
  return good > words && good >= (good + codes) * SURE_SHARE ? readings : undefined;
}

function unitNotes(name: string, numbers: (WrittenNumber | undefined)[]): string[] {
  const units = new Set<string>();
  for (const number of numbers) if (number?.unit) units.add(number.unit);
  if (units.size > 1) return [`"${name}" mixes ${[...units].join(' and ')}, which were not converted.`];
  return units.has('%') ? [`"${name}" holds percentages as fractions: 5% is 0.05.`] : [];
}

export function columnOf(given: Cells, habits: Habits): Column {
  const { name, cells } = given;
  const numbers = readAll(cells, asNumber);
  if (numbers) {
    const { values, notes } = settle(given, numbers, MARKS, habits.number);
    return { type: 'number', values, notes: [...notes, ...unitNotes(name, numbers)] };
  }
  const dates = readAll(cells, asDate);
  if (dates) return { type: 'date', ...settle(given, dates, ORDERS, habits.date) };
  return {
    type: 'text',
    values: cells.map((cell) =>
      cell === '' ? null : String(cell).replaceAll('\0', '').replaceAll('\u00a0', ' '),
    ),
    notes: [],
  };
}

/** Why a column of text cannot be added up: its first cell that is no number. */
export function firstText({ cells, places }: Cells): string | undefined {
  const at = cells.findIndex((cell) => cell !== '' && !asNumber(cell));
  return at < 0 ? undefined : `row ${places[at]! + 1} has ${quoted(cells[at])}`;
}
