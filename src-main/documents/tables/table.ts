import { readingError } from '../document';
import { parseCsv } from '../readers/csv';
import { refuseManyCells } from '../readers/table';
import { type Cells, type Column, type Habits, columnOf, habitsOf } from './column';
import { type Grid, cleaned, isFilled } from './grid';
import { type Layout, layoutOf } from './layout';
import { readNumber } from './numbers';
import { withoutTotals } from './totals';

const SAMPLE_ROWS = 100;

/** One column of numbers needs no separator, so its commas belong to the numbers. */
function rejoined(rows: string[][]): string[][] {
  const first = rows.findIndex((row) => row.length > 1);
  const isNumber = (row: string[], at: number): boolean =>
    at < first || !row.some(isFilled) || !!readNumber(row.join().trim());
  const hasHeader = rows.slice(0, Math.max(first, 0)).some((row) => row.some(isFilled));
  return hasHeader && rows.every(isNumber) ? rows.map((row) => [row.join()]) : rows;
}

/** A file's table. A column is read when it is first asked for, since a query needs few of them. */
export class Table {
  readonly names: string[];
  readonly size: number;
  readonly notes: string[];
  private readonly layout: Layout;
  private readonly habits: Habits;
  private readonly columns = new Map<string, Column>();

  private constructor(
    /** The file, and any sheet. */
    readonly title: string,
    private readonly grid: Grid,
  ) {
    this.layout = withoutTotals(grid.rows, layoutOf(grid));
    const { columns, body, notes } = this.layout;
    refuseManyCells(columns.length * body.length);
    this.names = columns.map(({ name }) => name);
    this.size = body.length;
    this.notes = [...grid.notes, ...notes];
    const sample = body.slice(0, SAMPLE_ROWS).flatMap((at) => grid.rows[at]!.map(cleaned));
    this.habits = habitsOf(sample, grid.hasSemicolons === true);
  }

  /** `content` is the text of a CSV file, or the bytes of a workbook. An error names the file. */
  static async open(name: string, content: string | Buffer, sheet?: string): Promise<Table> {
    try {
      if (typeof content === 'string') {
        const { rows, separator, notes } = parseCsv(content);
        return new Table(name, {
          rows: separator === ',' ? rejoined(rows) : rows,
          hasSemicolons: separator === ';',
          notes,
        });
      }
      const grid = await (await import('./sheet')).sheetGrid(content, sheet);
      return new Table(`${name}, sheet ${JSON.stringify(grid.sheet)}`, grid);
    } catch (cause) {
      throw readingError(name, 'a table', cause);
    }
  }

  cells(name: string): Cells {
    const { columns, body } = this.layout;
    const at = columns.find((column) => column.name === name)?.at ?? -1;
    return { name, cells: body.map((row) => cleaned(this.grid.rows[row]![at])), places: body };
  }

  column(name: string): Column {
    const column = this.columns.get(name) ?? columnOf(this.cells(name), this.habits);
    this.columns.set(name, column);
    return column;
  }
}
