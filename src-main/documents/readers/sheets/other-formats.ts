// XLS, XLSB and ODS files, through SheetJS. It is several times slower than `xlsx.ts`, and opens all sheets at once.
import { type CellObject, type WorkBook, type WorkSheet, read, utils } from '@e965/xlsx';
import { LOCKED, Unreadable } from '../../document';
import { GENERAL, type SheetCell, type SheetContent, type Workbook } from './model';

const OPTIONS = {
  dense: true,
  cellNF: true,
  cellHTML: false,
  cellText: false,
  sheetStubs: true,
  dateNF: 'yyyy-mm-dd',
  raw: true,
};

function opened(bytes: Buffer): WorkBook {
  try {
    return read(bytes, { ...OPTIONS });
  } catch (error) {
    throw /password|encrypt/i.test(String(error)) ? new Unreadable(LOCKED) : error;
  }
}

function valueOf(cell: CellObject): SheetCell['value'] {
  const { t, v } = cell;
  if (t === 'z' || v === undefined) return undefined;
  if (v instanceof Date) return v.toISOString().slice(0, 19);
  // An error such as #N/A has a number as its value.
  if (t === 'n' && typeof v === 'number') return v;
  return t === 's' ? String(v) : utils.format_cell(cell);
}

const cellsOf = (sheet: WorkSheet | undefined): (CellObject | undefined)[][] => sheet?.['!data'] ?? [];

function contentOf<T>(sheet: WorkSheet | undefined, convert: (cell: SheetCell) => T): SheetContent<T> {
  if (!sheet) throw new Error('its cells are missing.');
  const [rows, comments]: [T[][], SheetContent<T>['comments']] = [[], []];
  cellsOf(sheet).forEach((cells, row) =>
    cells.forEach((cell, column) => {
      if (!cell) return;
      const value = valueOf(cell);
      if (value !== undefined || cell.f !== undefined)
        (rows[row] ??= [])[column] = convert({ value, pattern: String(cell.z ?? GENERAL), formula: cell.f });
      for (const { t: text } of cell.c ?? [])
        comments.push({ row, column, address: utils.encode_cell({ r: row, c: column }), text });
    }),
  );
  const merges = (sheet['!merges'] ?? []).map(({ s, e }) => ({
    first: { row: s.r, column: s.c },
    last: { row: e.r, column: e.c },
  }));
  return { rows, merges, comments };
}

export function otherWorkbook(bytes: Buffer): Workbook {
  const { SheetNames, Sheets, Workbook: about } = opened(bytes);
  return {
    isFrom1904: Boolean(about?.WBProps?.date1904),
    sheets: SheetNames.map((name, at) => ({
      name,
      isHidden: Boolean(about?.Sheets?.[at]?.Hidden),
      hasValues: () => cellsOf(Sheets[name]).some((row) => row.some((cell) => cell?.v !== undefined)),
      read: <T>(convert: (cell: SheetCell) => T) => contentOf(Sheets[name], convert),
    })).filter(({ name }) => Sheets[name]?.['!type'] !== 'chart'),
  };
}
