import { type CellObject, utils, write } from '@e965/xlsx';
import { fail } from '../../domain/problem';
import { parseCsv } from '../readers/csv';
import { cellsOfRow } from '../tables/markdown-row';

export type Value = string | number | boolean;

const MAX_CELL_CHARS = 32_767;
const MAX_COLUMNS = 16_384;
/** Excel keeps no more. A longer number is a code, as is one with a zero or a plus in front. */
const MAX_DIGITS = 15;
const NUMBER = /^(-?)([$€£¥]?)(0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d+))?(%?)$/;
const DAY_MS = 86_400_000;
const DAYS_BEFORE_1970 = 25_569;
const TABLE_RULE = /^\s*\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)*\|\s*(:?-+:?\s*)?$/;

/** A cell is text, a number or a date, and shows what was written. It is never a formula, whatever it begins with. */
function cellOf(given: string, hasDecimalCommas: boolean): CellObject | undefined {
  const text = given.trim();
  if (!text) return undefined;
  const plain = hasDecimalCommas ? text.replace(/[.,]/g, (mark) => (mark === '.' ? ',' : '.')) : text;
  const [isNumber, sign, currency, whole = '', decimals = '', percent] = NUMBER.exec(plain) ?? [];
  const digits = whole.replaceAll(',', '');
  if (isNumber && digits.length + decimals.length <= MAX_DIGITS) {
    const z = `${currency && `"${currency}"`}${digits === whole ? '0' : '#,##0'}${decimals && `.${'0'.repeat(decimals.length)}`}${percent}`;
    return { t: 'n', v: Number(`${sign}${digits}.${decimals}0e${percent ? -2 : 0}`), z };
  }
  const time = /^(19[1-9]|2\d\d)\d-\d\d-\d\d$/.test(text) ? Date.parse(text) : NaN;
  if (!Number.isNaN(time) && new Date(time).toISOString().startsWith(text))
    return { t: 'n', v: time / DAY_MS + DAYS_BEFORE_1970, z: 'yyyy-mm-dd' };
  if (given.length > MAX_CELL_CHARS)
    fail('too_large', `A cell may hold ${MAX_CELL_CHARS} characters. Nothing was written.`);
  // With the format for text, it stays text when somebody edits the cell.
  return { t: 's', v: text, ...(/^[=+\-@\d]/.test(text) && { z: '@' }) };
}

/** Models often give a table in Markdown where CSV is asked for. */
function rowsOf(text: string): { rows: string[][]; separator?: string } {
  const lines = text.trim().split('\n');
  if (TABLE_RULE.test(lines[1] ?? '')) return { rows: lines.toSpliced(1, 1).map(cellsOfRow) };
  const { rows, separator, notes } = parseCsv(text.trimEnd());
  if (notes.length > 0) fail('bad_input', 'Nothing was written. A quotation mark in the CSV is not closed.');
  return { rows, separator };
}

export function xlsxFrom(text: string): Buffer {
  const { rows, separator } = rowsOf(text);
  const width = rows.find((row) => row.length > 1)?.length ?? 1;
  if (width > MAX_COLUMNS) fail('too_large', `A sheet may have ${MAX_COLUMNS} columns. Nothing was written.`);
  const wide = rows.findIndex((row) => row.slice(width).some((cell) => cell.trim()));
  if (wide >= 0)
    fail(
      'bad_input',
      `Nothing was written. Row ${wide + 1} has more cells than the header's ${width}. Put a value that holds "${separator ?? '|'}" in double quotes.`,
    );
  const hasDecimalCommas =
    separator === ';' && rows.flat().some((cell) => /^-?[\d.]+,(\d{1,2}|\d{4,})%?$/.test(cell.trim()));
  return workbookOf(rows, width, (cell) => cellOf(cell, hasDecimalCommas));
}

/** Numbers and yes or no keep their type. A text that is too long for a cell is cut, and says so. */
export function xlsxOfRows(rows: Value[][]): Buffer {
  const CUT = '… [cut to fit the cell]';
  return workbookOf(rows, rows[0]?.length ?? 1, (cell) => {
    if (typeof cell !== 'string') return { t: typeof cell === 'number' ? 'n' : 'b', v: cell };
    return cellOf(
      cell.length > MAX_CELL_CHARS ? cell.slice(0, MAX_CELL_CHARS - CUT.length) + CUT : cell,
      false,
    );
  });
}

function workbookOf<One extends Value>(
  rows: One[][],
  width: number,
  toCell: (value: One) => CellObject | undefined,
): Buffer {
  const sheet = utils.aoa_to_sheet(
    rows.map((row) => row.map((cell) => toCell(cell))),
    { dense: true },
  );
  sheet['!cols'] = Array.from({ length: width }, (_, column) => ({
    wch: Math.min(60, 2 + rows.reduce((most, row) => Math.max(most, String(row[column] ?? '').length), 8)),
  }));
  return write(utils.book_new(sheet, 'Sheet1'), { type: 'buffer', bookType: 'xlsx', bookSST: true });
}
