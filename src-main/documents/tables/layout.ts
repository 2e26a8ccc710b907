// Where the table is among a file's rows: below any title, and above any footnote.
import { Unreadable } from '../document';
import { readDate } from './dates';
import { AMBIGUOUS, type Cell, type Grid, cleaned, isFilled, quoted, rowsInWords } from './grid';
import { readNumber } from './numbers';

const SAMPLE_ROWS = 200;
const MOST_COLUMNS = 1000;
/** A header has at least this share of the cells of the fullest row. */
const HEADER_SHARE = 0.75;

export interface Layout {
  /** Each column's name, and its place in a row. */
  columns: { name: string; at: number }[];
  /** The places of the rows of data. */
  body: number[];
  notes: string[];
}

function kindOf(cell: Cell): 'none' | 'number' | 'date' | 'text' {
  const value = cleaned(cell);
  if (value === '') return 'none';
  if (typeof value === 'number' || readNumber(value)) return 'number';
  return readDate(value) ? 'date' : 'text';
}

const widthOf = (row: Cell[]): number => row.filter(isFilled).length;
const isValue = (cell: Cell): boolean => ['number', 'date'].includes(kindOf(cell));
const isYear = (cell: Cell): boolean => /^(19|20)\d\d$/.test(String(cleaned(cell)));

/** A header may hold years or dates, but then other things stand below them. */
function looksLikeData(row: Cell[], next: Cell[] = []): boolean {
  const values = row.flatMap((cell, at) => (isValue(cell) ? [{ cell, below: next[at] }] : []));
  const isAlike = values.every(({ cell, below }) => !isFilled(below) || kindOf(below) === kindOf(cell));
  const counts = values.length > 2 && values.every(({ cell }, at) => Number(cell) === at + 1);
  return isAlike && !counts && !values.every(({ cell }) => isYear(cell));
}

/** `header` is absent where the data begins at once. Both count in `filled`. */
function findHeader(rows: Cell[][], filled: number[]): { header?: number; first: number } {
  const sample = filled.slice(0, SAMPLE_ROWS).map((at) => rows[at]!);
  const widths = sample.map(widthOf);
  // One row that runs over does not set the width.
  const [widest = 0, second = widest] = widths.toSorted((a, b) => b - a);
  const width = second > 1 ? second : widest;
  const isFull = (at: number): boolean => (widths[at] ?? 0) >= width * HEADER_SHARE;
  const isNames = (at: number): boolean => isFull(at) && !sample[at]!.some(isValue);
  let at = widths.findIndex((_, place) => isFull(place));
  // Lines such as "Exported by:, Ada" are as wide as a narrow table.
  const isLabelled = (place: number): boolean => /^#|:$/.test(String(cleaned(sample[place]?.find(isFilled))));
  const afterGap = filled.findIndex((row, place) => place > at && row > filled[place - 1]! + 1);
  const isPreamble = afterGap > 0 && afterGap <= 10 && widths.slice(0, afterGap).every((one) => one <= 2);
  const hasValuesBelow = sample[afterGap + 1]?.some(isValue) === true;
  if (isPreamble && isNames(afterGap) && (hasValuesBelow || (width === 1 && afterGap === 1))) at = afterGap;
  else while (isLabelled(at) && widths[at]! <= 2 && (isNames(at + 1) || isLabelled(at + 1))) at += 1;
  if (
    width === 1 &&
    isNames(at + 1) &&
    sample.slice(at + 2, at + 4).filter((row) => row.some(isValue)).length === 2
  )
    at += 1;
  if (!looksLikeData(sample[at]!, sample[at + 1])) return { header: at, first: at + 1 };
  // The header may leave columns unnamed, or the first rows may have gaps.
  const above = sample.slice(0, at).findLastIndex((row) => widthOf(row) > 1 && !row.some(isValue));
  return above >= 0 ? { header: above, first: above + 1 } : { first: at };
}

/** A row below the header with only such cells as "EUR" above numbers, or "(kg)". */
function namesUnits(row: Cell[] = [], next: Cell[] = []): boolean {
  const isUnit = (cell: Cell, at: number): boolean =>
    kindOf(cell) === 'text' && (isValue(next[at]) || /^[([].{1,12}[)\]]$/.test(String(cleaned(cell))));
  return next.some(isValue) && row.every((cell, at) => !isFilled(cell) || isUnit(cell, at));
}

function uniqueNames(columns: Layout['columns']): Layout['columns'] {
  const taken = new Set<string>();
  return columns.map(({ name: given, at }) => {
    const base =
      given
        .replace(/[\s\p{Cc}]+/gu, ' ')
        .trim()
        .normalize() || `column${at + 1}`;
    let name = base;
    for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${base}_${number}`;
    taken.add(name.toLowerCase());
    return { name, at };
  });
}

/** Lines of one text each that stand below the table, apart from it or without its separators. */
function footnotesIn(rows: Cell[][], body: number[], isSheet: boolean): number {
  const isLine = (at: number): boolean => widthOf(rows[at]!) === 1 && !rows[at]!.some(isValue);
  const from = body.findLastIndex((at) => !isLine(at)) + 1;
  const apart = body
    .slice(from)
    .findIndex((at, place) => at > body[from + place - 1]! + 1 || (!isSheet && rows[at]!.length === 1));
  return from > 0 && apart >= 0 ? body.length - from - apart : 0;
}

export function layoutOf({ rows, groupRows, sheet }: Grid): Layout {
  const filled: number[] = [];
  rows.forEach((row, at) => row.some(isFilled) && filled.push(at));
  if (filled.length === 0) throw new Unreadable('is empty.');
  const { header, first } = findHeader(rows, filled);
  const heads = header === undefined ? [] : [filled[header]!];
  const below = filled[first];
  const isGrouped = groupRows?.has(heads[0] ?? -1) && below !== undefined;
  if (isGrouped && !looksLikeData(rows[below]!, rows[filled[first + 1] ?? -1])) heads.push(below);
  const nameAt = (at: number): string => [...new Set(heads.map((row) => cleaned(rows[row]![at])))].join(' ');

  const names = rows[heads.at(-1) ?? -1] ?? [];
  const repeatsHeader = (row: Cell[]): boolean =>
    names.length > 1 && names.every((name, at) => row[at] === name);
  const body = filled.slice(first + Math.max(0, heads.length - 1)).filter((at) => !repeatsHeader(rows[at]!));
  const hasUnits =
    header !== undefined && widthOf(names) > 1 && namesUnits(rows[body[0] ?? -1], rows[body[1] ?? -1]);
  const units = body.splice(0, Number(hasUnits));
  const footnotes =
    widthOf(names) > 1 ? body.splice(body.length - footnotesIn(rows, body, sheet !== undefined)) : [];

  const used: boolean[] = [];
  const overlong: number[] = [];
  for (const at of [...heads, ...body]) {
    const row = rows[at]!;
    for (let column = 0; column < row.length; column++) used[column] ||= isFilled(row[column]);
    if (!sheet && header !== undefined && row.length > names.length && row.slice(names.length).some(isFilled))
      overlong.push(at);
  }
  const columns = used.flatMap((isUsed, at) => (isUsed ? [{ name: nameAt(at), at }] : []));
  if (columns.length > MOST_COLUMNS) throw new Unreadable(`has more than ${MOST_COLUMNS} columns.`);

  const above = filled.slice(0, header ?? first);
  const leftOut = (places: number[], where: string): string | false =>
    places.length > 0 &&
    `Left out, ${where} the table: ${rowsInWords(places)} (${quoted(rows[places[0]!]!.filter(isFilled).join(' '))}).`;
  const notes = [
    leftOut(above, 'above'),
    leftOut(units, 'as the units of'),
    leftOut(footnotes, 'below'),
    header === undefined && 'No row names the columns, so they are numbered.',
    overlong.length > 0 &&
      `${AMBIGUOUS} there are more cells than the header has in ${rowsInWords(overlong)}. If a value holds the separator, the values after it are in the wrong columns.`,
  ];
  return { columns: uniqueNames(columns), body, notes: notes.filter((note) => note !== false) };
}
