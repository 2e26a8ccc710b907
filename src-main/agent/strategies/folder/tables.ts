// Tables as a small model can use them. They come as the readers write them, a row to a line.
import { cellsOfRow } from '../../../documents/tables/markdown-row';

const TABLE_LINES = /^(\|.*\|)\n\|(?: --- \|)+((?:\n\|.*\|$)+)/gm;

export const cellsOf = (line: string): string[] => cellsOfRow(line).map((cell) => cell.trim());

/** Each cell beside its column's name, since it loses count of the columns. A table of two often has no header, and stays. */
export function withNamedCells(text: string): string {
  return text.replace(TABLE_LINES, (table, header: string, rows: string) => {
    const names = cellsOf(header);
    if (names.length <= 2) return table;
    const named = (cell: string, at: number): string | [] =>
      cell ? (names[at] ? `${names[at]}: ${cell}` : cell) : [];
    return rows
      .trim()
      .split('\n')
      .map((row) => `- ${cellsOf(row).flatMap(named).join('; ')}`)
      .join('\n');
  });
}
