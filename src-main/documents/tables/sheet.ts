// The cells of one sheet of a workbook, with the values that they hold and not as they are rounded for show.
import { format, isDateFormat } from 'numfmt';
import { attempt } from '../../domain/attempt';
import { Unreadable, counted } from '../document';
import type { Sheet, SheetContent, Workbook } from '../readers/sheets/model';
import { openWorkbook } from '../readers/sheets/open';
import { numberShower, remembering, serialOf } from '../readers/sheets/shown';
import { refuseManyCells } from '../readers/table';
import { type Cell, type Grid, isFilled } from './grid';

/** What a number stands for, in a cell of this format. */
function meaningUnder(pattern: string, book: Workbook): (value: number) => Cell {
  // A format of zeros alone pads a code, such as a postcode.
  if (/^0{3,}$/.test(pattern)) {
    const shown = numberShower(pattern, book);
    return (value) => (shown(value).startsWith('0') ? shown(value) : value);
  }
  if (!attempt(() => isDateFormat(pattern))) return (value) => value;
  const isTime = !/[dy]|mmm/i.test(pattern.replace(/"[^"]*"|\[[^\]]*\]/g, ''));
  return remembering((value) =>
    isTime
      ? format('[hh]:mm:ss', value)
      : format(Number.isInteger(value) ? 'yyyy-mm-dd' : 'yyyy-mm-dd hh:mm:ss', serialOf(value, book), {
          nbsp: false,
        }),
  );
}

/** A merged label holds for each of its rows. A merged number stands once, so that it is added once. */
function spreadMerged(rows: Cell[][], merges: SheetContent<Cell>['merges']): Set<number> {
  const groupRows = new Set<number>();
  const isAlone = (row: Cell[]): boolean => row.filter(isFilled).length === 1;
  let covered = 0;
  for (const { first, last } of merges) {
    const top = rows[first.row] ?? [];
    const text = top[first.column];
    const isWide = last.column > first.column;
    if (typeof text !== 'string' || (isWide && isAlone(top))) continue;
    if (isWide) groupRows.add(first.row);
    for (const row of rows.slice(first.row, last.row + 1)) {
      refuseManyCells((covered += last.column - first.column + 1));
      for (let column = first.column; column <= last.column; column++) row[column] = text;
    }
  }
  return groupRows;
}

const listed = (sheets: Sheet[]): string => sheets.map(({ name }) => JSON.stringify(name)).join(', ');

/** Without a name, the first sheet that is shown and has rows. */
export async function sheetGrid(bytes: Buffer, wanted?: string): Promise<Grid> {
  const book = await openWorkbook(bytes);
  const filled = wanted ? [] : book.sheets.filter((one) => one.hasValues());
  const sheet = wanted
    ? book.sheets.find(({ name }) => name.trim().toLowerCase() === wanted.trim().toLowerCase())
    : (filled.find(({ isHidden }) => !isHidden) ?? filled[0]);
  if (!sheet)
    throw new Unreadable(wanted ? `has no sheet "${wanted}". It has: ${listed(book.sheets)}.` : 'is empty.');

  let uncomputed = 0;
  const meaningOf = remembering((pattern: string) => meaningUnder(pattern, book));
  const content = sheet.read(({ value, pattern }) => {
    if (value === undefined) uncomputed += 1;
    return typeof value === 'number' ? meaningOf(pattern)(value) : value;
  });
  const rows = Array.from(content.rows, (row = []) => row);
  const others = filled.filter((one) => one !== sheet);
  const notes = [
    ...(others.length > 0 ? [`Other sheets, which this leaves out: ${listed(others)}.`] : []),
    ...counted(uncomputed, 'formula').map(
      (some) => `The file holds no result for ${some}, read as NULL. Open it in a spreadsheet, and save it.`,
    ),
  ];
  return { rows, sheet: sheet.name, groupRows: spreadMerged(rows, content.merges), notes };
}
