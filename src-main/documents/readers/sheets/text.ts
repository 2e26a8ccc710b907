import { attempt } from '../../../domain/attempt';
import { type Content, counted } from '../../document';
import { merged, refuseManyCells, titledTableText } from '../table';
import type { SheetContent } from './model';
import { openWorkbook } from './open';
import { cellShower } from './shown';

function sheetText({ rows, merges, comments }: SheetContent<string>): string {
  const remarks = comments.map(
    ({ row, column, address, text }) => `[Comment on ${address}, "${rows[row]?.[column] ?? ''}"] ${text}`,
  );
  const grid = Array.from(rows, (row = []) => row);
  let covered = 0;
  for (const { first, last } of merges) {
    const top = grid[first.row] ?? [];
    const text = top[first.column] ?? '';
    const isTitle = first.row === last.row && top.filter(Boolean).length === 1;
    for (const [down, row] of (isTitle || !text ? [] : grid.slice(first.row, last.row + 1)).entries()) {
      refuseManyCells((covered += last.column - first.column + 1));
      for (let column = first.column + Number(down === 0); column <= last.column; column++)
        row[column] = merged(text);
    }
  }
  return [titledTableText(grid), ...remarks].join('\n\n');
}

export async function readXlsx(bytes: Buffer): Promise<Content> {
  const { unread, ...book } = await openWorkbook(bytes);
  const shown = cellShower(book);
  let formulas = 0;
  const sections = book.sheets.flatMap((sheet) => {
    const content = attempt(() =>
      sheet.read((cell) => {
        if (cell.value === undefined) formulas += 1;
        return shown(cell);
      }),
    );
    if (!content) {
      unread.push(`the sheet ${sheet.name} (damaged)`);
      return [];
    }
    const text = sheetText(content);
    const place = { sheet: sheet.name };
    return [{ text: text && sheet.isHidden ? `[This sheet is hidden]\n\n${text}` : text, place }];
  });
  const results = counted(formulas, 'formula').map(
    (some) => `the results of ${some}, which the file does not hold`,
  );
  return { sections, unread: [...unread, ...results] };
}
