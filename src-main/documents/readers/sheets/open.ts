import { counted } from '../../document';
import { isZip } from '../../formats';
import { Part, refuseLocked, unpack } from '../office/archive';
import type { Workbook } from './model';
import { xlsxWorkbook } from './xlsx';

const UNREAD_PARTS = { picture: /^(xl\/media|pictures)\/./, chart: /^xl\/charts\/chart[^/]*\.xml$/ };
const STRIKE = /<strike(?! val="(?:0|false)")/;

function unreadIn(parts: Map<string, Buffer>): string[] {
  const unread = Object.entries(UNREAD_PARTS).flatMap(([noun, pattern]) =>
    counted([...parts.keys()].filter((name) => pattern.test(name)).length, noun),
  );
  if ([...parts].some(([name, xml]) => /^xl\/drawings\/[^/]*\.xml$/.test(name) && xml.includes('<a:t>')))
    unread.push('text boxes');
  const looks = ['xl/styles.xml', 'xl/sharedstrings.xml'].flatMap((name) => parts.get(name) ?? []);
  if (looks.some((xml) => xml.includes('<strike') && STRIKE.test(String(xml))))
    unread.push('which text is struck out');
  return unread;
}

export async function openWorkbook(bytes: Buffer): Promise<Workbook & { unread: string[] }> {
  refuseLocked(bytes);
  // Any archive is unpacked here first, since SheetJS would do it without a limit.
  const parts = isZip(bytes) ? await unpack(bytes) : new Map<string, Buffer>();
  const main = Part.mainIn(parts, 'xl/workbook.xml');
  const isXlsx = main.bytes !== undefined && !/\.bin$/i.test(main.path);
  const book = isXlsx ? xlsxWorkbook(main) : (await import('./other-formats')).otherWorkbook(bytes);
  return { ...book, unread: unreadIn(parts) };
}
