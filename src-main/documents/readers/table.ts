// Tables of every format are written alike: as in Markdown, with a line for each row and a cell for each column.
import { Unreadable } from '../document';

export const MAX_CELLS = 5_000_000;
const MAX_SPAN = 1000;
const MAX_REPEATED_CHARS = 60;

export interface Cell {
  text: string;
  columns?: number;
  rows?: number;
}

/** For a place that a merged cell covers. Its row can then be read alone, and nobody counts the value twice. */
export const merged = (text: string): string =>
  text.trim() && `${text.length > MAX_REPEATED_CHARS ? '' : `${text.trim()} `}(merged)`;

export function refuseManyCells(cells: number): void {
  if (cells > MAX_CELLS)
    throw new Unreadable(`has more than ${MAX_CELLS.toLocaleString('en')} cells in a table.`);
}

/** The rows list only the cells that begin in them, as in HTML. */
export function gridOf(rows: Cell[][]): string[][] {
  const grid = rows.map((): string[] => []);
  let size = 0;
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const { text, columns = 1, rows: height = 1 } of row) {
      while (grid[top]?.[left] !== undefined) left += 1;
      const width = Math.min(Math.max(columns, 1), MAX_SPAN);
      for (const [down, line] of grid.slice(top, top + Math.max(height, 1)).entries()) {
        refuseManyCells((size += width));
        for (let across = 0; across < width; across++)
          line[left + across] =
            down + across === 0 ? text : row.length === 1 && down === 0 ? '' : merged(text);
      }
    }
  }
  return grid;
}

const cellText = (text = ''): string =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .join('<br>')
    .replaceAll('|', '\\|');

/** Empty rows and columns are left out. */
export function tableText(grid: string[][]): string {
  const rows = grid.filter((row) => row.some((text) => text.trim()));
  const used = new Set<number>();
  for (const row of rows) row.forEach((text, column) => text.trim() && used.add(column));
  const columns = [...used].sort((a, b) => a - b);
  refuseManyCells(columns.length * rows.length);
  const lines = rows.map((row) => `| ${columns.map((column) => cellText(row[column])).join(' | ')} |`);
  if (lines.length > 0) lines.splice(1, 0, `|${' --- |'.repeat(columns.length)}`);
  return lines.join('\n');
}

/** A title, or any other row with one cell, that stands above the header is written as a line above the table. */
export function titledTableText(grid: string[][]): string {
  const filled = (row: string[]): string[] => row.filter((text) => text.trim());
  const header = Math.max(
    0,
    grid.findIndex((row) => filled(row).length > 1),
  );
  return [...grid.slice(0, header).flatMap(filled), tableText(grid.slice(header))].join('\n\n');
}
