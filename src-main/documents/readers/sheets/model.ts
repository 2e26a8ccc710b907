// A workbook, whichever format it was saved in. Rows and columns count from 0.

export interface SheetCell {
  /** A truth value or an error is its text, and a date is its day's number. A formula may have been saved without one. */
  value: string | number | undefined;
  /** The number format. */
  pattern: string;
  formula?: string;
}

export const GENERAL = 'General';

export interface Place {
  row: number;
  column: number;
}

export interface SheetContent<T> {
  /** Empty rows and cells are holes. */
  rows: T[][];
  merges: { first: Place; last: Place }[];
  comments: (Place & { address: string; text: string })[];
}

export interface Sheet {
  name: string;
  isHidden: boolean;
  hasValues(): boolean;
  /** Only what `convert` makes of a cell is kept, since a sheet may have millions. Throws if the sheet is damaged. */
  read<T>(convert: (cell: SheetCell) => T): SheetContent<T>;
}

export interface Workbook {
  /** Without those that are only a chart. */
  sheets: Sheet[];
  /** Its days count from 1904, and not from 1900. */
  isFrom1904: boolean;
}
