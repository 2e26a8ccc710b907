// The cells of one sheet of a workbook, with the values that they hold and not as they are rounded for show.
import { type CellObject, type WorkBook, type WorkSheet } from '@e965/xlsx';
import { format, isDateFormat } from 'numfmt';
import { attempt } from '../../domain/attempt';
import { Unreadable, counted } from '../document';
import { openWorkbook, serialOf, shown } from '../readers/office/xlsx';
import { refuseManyCells } from '../readers/table';
import { type Cell, type Grid, isFilled } from './grid';

function valueOf(cell: CellObject | undefined, book: WorkBook): Cell {
  if (!cell || cell.t === 'z' || cell.v === undefined) return undefined;
  const { t, v } = cell;
  const pattern = String(cell.z ?? 'General');
  if (v instanceof Date) return v.toISOString().slice(0, 19);
  // An error such as #N/A has a number as its value.
  if (t !== 'n' || typeof v !== 'number') return shown(cell, book);
  if (pattern === 'General') return v;
  // A format of zeros alone pads a code, such as a postcode.
  if (/^0{3,}$/.test(pattern) && shown(cell, book).startsWith('0')) return shown(cell, book);
  if (!attempt(() => isDateFormat(pattern))) return v;
  const isTime = !/[dy]|mmm/i.test(pattern.replace(/"[^"]*"|\[[^\]]*\]/g, ''));
  if (isTime) return format('[hh]:mm:ss', v);
  return format(Number.isInteger(v) ? 'yyyy-mm-dd' : 'yyyy-mm-dd hh:mm:ss', serialOf(v, book), {
    nbsp: false,
  });
}

/** A merged label holds for each of its rows. A merged number stands once, so that it is added once. */
function spreadMerged(rows: Cell[][], sheet: WorkSheet): Set<number> {
  const groupRows = new Set<number>();
  const isAlone = (row: Cell[]): boolean => row.filter(isFilled).length === 1;
  let covered = 0;
  for (const { s: first, e: last } of sheet['!merges'] ?? []) {
    const top = rows[first.r] ?? [];
    const text = top[first.c];
    if (typeof text !== 'string' || (last.c > first.c && isAlone(top))) continue;
    if (last.c > first.c) groupRows.add(first.r);
    for (const row of rows.slice(first.r, last.r + 1)) {
      refuseManyCells((covered += last.c - first.c + 1));
      for (let column = first.c; column <= last.c; column++) row[column] = text;
    }
  }
  return groupRows;
}

/** Without a name, the first sheet that is shown and has rows. */
export async function sheetGrid(bytes: Buffer, wanted?: string): Promise<Grid> {
  const { book } = await openWorkbook(bytes);
  const cellsOf = (name: string): (CellObject | undefined)[][] => book.Sheets[name]?.['!data'] ?? [];
  const filled = book.SheetNames.filter((name) =>
    cellsOf(name).some((row) => row.some((cell) => cell?.v !== undefined)),
  );
  const isShown = (name: string): boolean => !book.Workbook?.Sheets?.[book.SheetNames.indexOf(name)]?.Hidden;
  const list = (names: string[]): string => names.map((name) => JSON.stringify(name)).join(', ');
  const name = wanted
    ? book.SheetNames.find((one) => one.trim().toLowerCase() === wanted.trim().toLowerCase())
    : (filled.find(isShown) ?? filled[0]);
  const sheet = name === undefined ? undefined : book.Sheets[name];
  if (name === undefined || !sheet)
    throw new Unreadable(
      wanted ? `has no sheet "${wanted}". It has: ${list(book.SheetNames)}.` : 'is empty.',
    );

  let uncomputed = 0;
  const rows = Array.from(cellsOf(name), (row = []) =>
    Array.from(row, (cell) => {
      const value = valueOf(cell, book);
      if (value === undefined && cell?.f !== undefined) uncomputed += 1;
      return value;
    }),
  );
  const others = filled.filter((one) => one !== name);
  const notes = [
    ...(others.length > 0 && !wanted ? [`Other sheets, which this leaves out: ${list(others)}.`] : []),
    ...counted(uncomputed, 'formula').map(
      (some) => `The file holds no result for ${some}, read as NULL. Open it in a spreadsheet, and save it.`,
    ),
  ];
  return { rows, sheet: name, groupRows: spreadMerged(rows, sheet), notes };
}
