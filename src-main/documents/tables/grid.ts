/** A sheet holds numbers as such. All else is text, as it was typed. */
export type Cell = string | number | undefined;

/** The cells of a CSV file or of one sheet. Row N of the file is `rows[N - 1]`. */
export interface Grid {
  rows: Cell[][];
  sheet?: string;
  /** Programs write semicolons where the comma is the decimal mark, and there the day comes first. */
  hasSemicolons?: boolean;
  /** The rows in which a merged cell heads several columns. */
  groupRows?: Set<number>;
  notes: string[];
}

/** Without spaces, and without the `="007"` with which a spreadsheet is made to keep a text. */
export function cleaned(cell: Cell): string | number {
  if (typeof cell !== 'string') return cell ?? '';
  const text = cell.trim();
  return text.startsWith('="') && text.endsWith('"') ? text.slice(2, -1) : text;
}

export const isFilled = (cell: Cell): boolean => cleaned(cell) !== '';

/** Such as "rows 4, 9 and 12 more", from places in `rows`. */
export function rowsInWords(places: number[]): string {
  const named = places.slice(0, 3).map((at) => at + 1);
  const more = places.length > named.length ? ` and ${places.length - named.length} more` : '';
  return `row${places.length > 1 ? 's' : ''} ${named.join(', ')}${more}`;
}

/** Begins a note on something that may have been read wrongly. */
export const AMBIGUOUS = 'Ambiguous:';

const QUOTED_CHARS = 60;

export function quoted(cell: Cell): string {
  const text = String(cleaned(cell));
  return JSON.stringify(text.length > QUOTED_CHARS ? `${text.slice(0, QUOTED_CHARS)}…` : text);
}
