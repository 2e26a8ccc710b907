// A row that adds up those above it would be counted twice by every sum.
import { AMBIGUOUS, type Cell, cleaned, isFilled, rowsInWords } from './grid';
import type { Layout } from './layout';
import { readNumber } from './numbers';

const WORDS =
  'totals?|totale|totaal|sum|summe|summa|somme|suma|gesamt(?:summe)?|zwischensumme|insgesamt|итого|合計|合计|总计';
const LABEL = new RegExp(
  `^(?:(?:grand|sub|sous)[- ]?)?(?:${WORDS})(?: .{1,30}|:)?$|^.{1,30} (?:sub)?total:?$`,
  'i',
);
/** The figures above may have been rounded. */
const TOLERANCE = 0.001;

const isNumber = (cell: Cell): boolean => typeof cell === 'number' || !!readNumber(String(cleaned(cell)));

/** Those that have such a word and otherwise only numbers, and a last row that has lost its label. */
function candidates(rows: Cell[][], body: number[]): Set<number> {
  const found = body.filter((at) => {
    const label = rows[at]!.find(isFilled);
    if (typeof label !== 'string' || !LABEL.test(label.trim())) return false;
    return rows[at]!.every((cell) => cell === label || !isFilled(cell) || isNumber(cell));
  });
  return new Set(found);
}

function unlabelledEnd(rows: Cell[][], { body, columns }: Layout): number | undefined {
  const [last, before] = [rows[body.at(-1) ?? -1], rows[body.at(-2) ?? -1]];
  const first = columns[0]?.at ?? 0;
  const isBare = body.length > 2 && last?.every((cell) => !isFilled(cell) || isNumber(cell));
  return isBare && !isFilled(last?.[first]) && isFilled(before?.[first]) ? body.at(-1) : undefined;
}

/** The rows that hold the sum of all rows above, or of those since the last such row, in a column and under a mark. */
function sumsIn(rows: Cell[][], body: number[], suspects: Set<number>, column: number): number[] {
  const sums = { point: { all: 0, part: 0 }, comma: { all: 0, part: 0 } };
  return body.filter((at) => {
    const cell = cleaned(rows[at]![column]);
    const number = typeof cell === 'number' ? { point: cell, comma: cell } : readNumber(cell);
    const readings = (['point', 'comma'] as const).map((mark) => ({
      sum: sums[mark],
      value: number?.[mark] ?? number?.point ?? number?.comma ?? 0,
    }));
    const isSum =
      suspects.has(at) &&
      readings.some(({ sum, value }) =>
        [sum.all, sum.part].some(
          (one) => value !== 0 && Math.abs(one - value) <= Math.abs(value) * TOLERANCE,
        ),
      );
    for (const { sum, value } of readings)
      Object.assign(sum, isSum ? { part: 0 } : { all: sum.all + value, part: sum.part + value });
    return isSum;
  });
}

export function withoutTotals(rows: Cell[][], layout: Layout): Layout {
  const { body, columns, notes } = layout;
  const labelled = candidates(rows, body);
  const end = unlabelledEnd(rows, layout);
  const suspects = new Set([...labelled, ...(end === undefined ? [] : [end])]);
  if (suspects.size === 0) return layout;
  const summed = columns.filter(({ at }) => [...suspects].some((row) => isNumber(rows[row]![at])));
  const totals = new Set(summed.flatMap(({ at }) => sumsIn(rows, body, suspects, at)));
  const kept = [...labelled].filter((at) => !totals.has(at));
  const added = [
    totals.size > 0 &&
      `Left out, as a total of the rows above: ${rowsInWords([...totals].sort((a, b) => a - b))}.`,
    kept.length > 0 &&
      `${AMBIGUOUS} what is named like a total in ${rowsInWords(kept)} is not the sum of the rows above, and was counted as data.`,
  ];
  return {
    columns,
    body: body.filter((at) => !totals.has(at)),
    notes: [...notes, ...added.filter((note) => note !== false)],
  };
}
