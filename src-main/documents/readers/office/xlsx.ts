import { type CellObject, type WorkBook, type WorkSheet, read, utils } from '@e965/xlsx';
import { format, isDateFormat } from 'numfmt';
import { type Content, LOCKED, Unreadable, counted } from '../../document';
import { isZip } from '../../formats';
import { merged, refuseManyCells, titledTableText } from '../table';
import { refuseLocked, unpack } from './archive';

const UNREAD_PARTS = { picture: /^(xl\/media|pictures)\/./, chart: /^xl\/charts\/chart[^/]*\.xml$/ };
const STRIKE = /<strike(?! val="(?:0|false)")/;

/** In each sheet, `!data` has the rows. A cell has its value as `v`, and its format as `z`. `shown` gives what it shows. */
export async function openWorkbook(bytes: Buffer): Promise<{ book: WorkBook; unread: string[] }> {
  refuseLocked(bytes);
  // The library would unpack without a limit.
  const parts = isZip(bytes) ? await unpack(bytes) : new Map<string, Buffer>();
  const unread = Object.entries(UNREAD_PARTS).flatMap(([noun, pattern]) =>
    counted([...parts.keys()].filter((name) => pattern.test(name)).length, noun),
  );
  const boxes = [...parts].filter(
    ([name, xml]) => /^xl\/drawings\/[^/]*\.xml$/.test(name) && xml.includes('<a:t>'),
  );
  if (boxes.length > 0) unread.push('text boxes');
  const looks = ['xl/styles.xml', 'xl/sharedstrings.xml'].flatMap((name) => parts.get(name) ?? []);
  if (looks.some((xml) => xml.includes('<strike') && STRIKE.test(String(xml))))
    unread.push('which text is struck out');
  try {
    const options = {
      dense: true,
      cellNF: true,
      cellHTML: false,
      cellText: false,
      sheetStubs: true,
      dateNF: 'yyyy-mm-dd',
      raw: true,
    };
    return { book: read(bytes, options), unread };
  } catch (error) {
    throw /password|encrypt/i.test(String(error)) ? new Unreadable(LOCKED) : error;
  }
}

const lacksResult = ({ f, t, v }: CellObject): boolean => f !== undefined && (t === 'z' || v === undefined);

const DAYS_FROM_1900_TO_1904 = 1462;
/** Excel shows these in the reader's own order. Year first cannot be misread. */
const LOCAL_DATES: Record<string, string> = {
  'm/d/yy': 'yyyy-mm-dd',
  'mm-dd-yy': 'yyyy-mm-dd',
  'm/d/yy h:mm': 'yyyy-mm-dd hh:mm',
};

/** The day's number as counted from 1900. */
export const serialOf = (value: number, book: WorkBook): number =>
  book.Workbook?.WBProps?.date1904 ? value + DAYS_FROM_1900_TO_1904 : value;

export function shown(cell: CellObject | undefined, book: WorkBook): string {
  if (!cell || lacksResult(cell)) return cell ? `=${cell.f}` : '';
  if (cell.t !== 'n' || typeof cell.v !== 'number')
    return cell.t === 's' ? String(cell.v ?? '') : utils.format_cell(cell);
  const pattern = String(cell.z ?? 'General');
  // With no format, a long number such as a bar code would lose its last digits.
  const plain = String(Number(cell.v.toPrecision(15)));
  if (pattern === 'General') return plain;
  try {
    const isDate = isDateFormat(pattern);
    // A currency's country does not choose the decimal mark, and one sheet must not mix two.
    const own = isDate
      ? (LOCAL_DATES[pattern] ?? pattern)
      : pattern.replace(/(\[\$[^\]-]*)-[^\]]*\]/g, '$1]').replaceAll('[$]', '');
    return format(own, isDate && /[dy]/i.test(pattern) ? serialOf(cell.v, book) : cell.v, {
      nbsp: false,
    }).trim();
  } catch {
    return plain;
  }
}

function sheetText(sheet: WorkSheet, book: WorkBook): { text: string; uncomputed: number } {
  const rows: (CellObject | undefined)[][] = sheet['!data'] ?? [];
  const grid = Array.from(rows, (row = []) => row.map((cell) => shown(cell, book)));
  let covered = 0;
  for (const { s: first, e: last } of sheet['!merges'] ?? []) {
    const top = grid[first.r] ?? [];
    const text = top[first.c] ?? '';
    const isTitle = first.r === last.r && top.filter(Boolean).length === 1;
    for (const [down, row] of (isTitle || !text ? [] : grid.slice(first.r, last.r + 1)).entries()) {
      refuseManyCells((covered += last.c - first.c + 1));
      for (let column = first.c + Number(down === 0); column <= last.c; column++) row[column] = merged(text);
    }
  }
  const comments: string[] = [];
  let uncomputed = 0;
  rows.forEach((row, r) =>
    row.forEach((cell, c) => {
      if (cell && lacksResult(cell)) uncomputed += 1;
      for (const { t } of cell?.c ?? [])
        comments.push(`[Comment on ${utils.encode_cell({ r, c })}, "${shown(cell, book)}"] ${t}`);
    }),
  );
  return { text: [titledTableText(grid), ...comments].join('\n\n'), uncomputed };
}

export async function readXlsx(bytes: Buffer): Promise<Content> {
  const { book, unread } = await openWorkbook(bytes);
  let formulas = 0;
  const sections = book.SheetNames.flatMap((name, at) => {
    const sheet = book.Sheets[name];
    if (!sheet) unread.push(`the sheet ${name} (damaged)`);
    if (!sheet || sheet['!type'] === 'chart') return [];
    const { text, uncomputed } = sheetText(sheet, book);
    formulas += uncomputed;
    const isHidden = text && book.Workbook?.Sheets?.[at]?.Hidden;
    return [{ text: isHidden ? `[This sheet is hidden]\n\n${text}` : text, place: { sheet: name } }];
  });
  const results = counted(formulas, 'formula').map(
    (some) => `the results of ${some}, which the file does not hold`,
  );
  return { sections, unread: [...unread, ...results] };
}
