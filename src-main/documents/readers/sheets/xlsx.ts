// An XLSX file, from its XML. A sheet is parsed only when it is asked for.
import { attempt } from '../../../domain/attempt';
import { type Part, attribute, child, children, descendants, textIn } from '../office/archive';
import { GENERAL, type Sheet, type SheetContent, type Workbook } from './model';
import { type Shared, hasValues, placeOf, readCells, sharedTexts, unescaped } from './xlsx-cells';

/** The formats that a file names by number alone. Those of a currency or a calendar differ by country, and are plain here. */
const BUILT_IN: [pattern: string, ...ids: number[]][] = [
  ['0', 1, 59],
  ['0.00', 2, 60],
  ['#,##0', 3, 61],
  ['#,##0.00', 4, 62],
  ['0%', 9, 67],
  ['0.00%', 10, 68],
  ['0.00E+00', 11],
  ['# ?/?', 12, 69],
  ['# ??/??', 13, 70],
  ['yyyy-mm-dd', 14, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58, 71, 72, 81],
  ['d-mmm-yy', 15, 73],
  ['d-mmm', 16, 74],
  ['mmm-yy', 17],
  ['h:mm AM/PM', 18],
  ['h:mm:ss AM/PM', 19],
  ['h:mm', 20, 32, 34, 75],
  ['h:mm:ss', 21, 33, 35, 76],
  ['yyyy-mm-dd hh:mm', 22, 77],
  ['#,##0;(#,##0)', 5, 6, 37, 38, 41, 42],
  ['#,##0.00;(#,##0.00)', 7, 8, 39, 40, 43, 44],
  ['mm:ss', 45, 78],
  ['[h]:mm:ss', 46, 79],
  ['mm:ss.0', 47, 80],
  ['##0.0E+0', 48],
  ['@', 49],
];

/** By the number of a cell's style. */
function patternsIn(styles: Part | undefined): string[] {
  const byId = new Map(BUILT_IN.flatMap(([pattern, ...ids]) => ids.map((id) => [id, pattern] as const)));
  for (const one of children(child(styles?.root, 'numFmts')))
    byId.set(Number(attribute(one, 'numFmtId')), attribute(one, 'formatCode') || GENERAL);
  const styled = children(child(styles?.root, 'cellXfs'));
  return styled.map((one) => byId.get(Number(attribute(one, 'numFmtId'))) ?? GENERAL);
}

/** For older programs, a thread is saved a second time as a plain comment. */
function commentsOn(sheet: Part): SheetContent<never>['comments'] {
  const all = (type: string, name: string) =>
    sheet.ofType(type).flatMap(({ root }) => descendants(root, name));
  const threads = all('threadedComment', 'threadedComment');
  const threaded = new Set(threads.map((one) => attribute(one, 'ref')));
  const plain = all('comments', 'comment').filter((one) => !threaded.has(attribute(one, 'ref')));
  return [...threads, ...plain]
    .map((one) => {
      const address = attribute(one, 'ref') ?? '';
      return { ...placeOf(address), address, text: unescaped(textIn(child(one, 'text'))) };
    })
    .sort((a, b) => a.row - b.row || a.column - b.column);
}

export function xlsxWorkbook(main: Part): Workbook {
  const list = child(main.root, 'sheets');
  if (!list) throw new Error('it lists no sheets.');
  const isFrom1904 = /^(1|true)$/.test(attribute(child(main.root, 'workbookPr'), 'date1904') ?? '');
  const shared: Shared = {
    texts: sharedTexts(main.ofType('sharedStrings')[0]?.bytes),
    patterns: patternsIn(main.ofType('styles')[0]),
    isFrom1904,
  };
  const charts = new Set(main.ofType('chartsheet').map(({ path }) => path));
  const sheets = children(list, 'sheet').flatMap((entry): Sheet[] => {
    const part = main.withId(attribute(entry, 'id'));
    if (part && charts.has(part.path)) return [];
    const xml = (): Buffer => {
      if (!part?.bytes) throw new Error('its cells are missing.');
      return part.bytes;
    };
    return [
      {
        name: unescaped(attribute(entry, 'name') ?? ''),
        isHidden: /hidden/i.test(attribute(entry, 'state') ?? ''),
        // A damaged sheet must not be passed over as an empty one.
        hasValues: () => attempt(() => hasValues(xml())) ?? true,
        read: (convert) => ({ ...readCells(xml(), shared, convert), comments: part ? commentsOn(part) : [] }),
      },
    ];
  });
  return { sheets, isFrom1904 };
}
