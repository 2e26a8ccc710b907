// The parts of an XLSX file that are too large for a tree: its sheets, and the texts that their cells share.
import { GENERAL, type Place, type SheetCell, type SheetContent } from './model';
import { DAYS_FROM_1900_TO_1904 } from './shown';
import { type Attributes, walk } from './walk';

/** Excel's own. */
const MOST = { rows: 2 ** 20, columns: 2 ** 14 };
/** A cell with only a value, as nearly all are, and the start of its row. A pattern reads it in a third of a parser's time. */
const PLAIN_CELL =
  /(?:<\/row><row [^<>/]*>)?<c r="(\w+)"(?: s="(\d+)")?(?: t="(\w+)")?><v>([^<&]*)<\/v><\/c>/g;
const DAY_MS = 86_400_000;
const DAYS_FROM_1900_TO_1970 = 25_569;

export interface Shared {
  texts: string[];
  patterns: string[];
  isFrom1904: boolean;
}

/** Excel writes a character that XML cannot hold as `_x000B_`. */
export const unescaped = (text: string): string =>
  /[_\r]/.test(text)
    ? text
        .replace(/_x([\da-f]{4})_/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)))
        .replaceAll('\r\n', '\n')
    : text;

/** Of an address such as `AB12`. Throws if no sheet has it. */
export function placeOf(address: string): Place {
  let [row, column] = [0, 0];
  for (let at = 0; at < address.length; at++) {
    const code = address.charCodeAt(at);
    if (code >= 65) column = column * 26 + (code & 31);
    else if (code >= 48) row = row * 10 + code - 48;
  }
  if (row < 1 || column < 1 || row > MOST.rows || column > MOST.columns)
    throw new Error(`no sheet has a cell "${address.slice(0, 20)}".`);
  return { row: row - 1, column: column - 1 };
}

export function sharedTexts(xml: Buffer | undefined): string[] {
  const texts: string[] = [];
  let runs = '';
  const close = (name: string, text: string): void => {
    if (name === 't') runs += text;
    if (name !== 'si') return;
    texts.push(unescaped(runs));
    runs = '';
  };
  if (xml) walk(xml, { close });
  return texts;
}

export function hasValues(xml: Buffer): boolean {
  let found = false;
  walk(xml, {
    close: (name, text) => (found ||= (name === 'v' || name === 't') && text !== ''),
    isDone: () => found,
  });
  return found;
}

/** The day's number of a date or a time in ISO form, as strict files have them. */
function dayOf(text: string, isFrom1904: boolean): number {
  const hasDay = /^\d{4}-/.test(text);
  const whole = hasDay ? text : `1970-01-01T${text.replace('T', '')}`;
  const days = Date.parse(/T[\d:.]+$/.test(whole) ? `${whole}Z` : whole) / DAY_MS;
  return hasDay ? days + DAYS_FROM_1900_TO_1970 - (isFrom1904 ? DAYS_FROM_1900_TO_1904 : 0) : days;
}

function valueOf(type: string | undefined, text: string | undefined, shared: Shared): SheetCell['value'] {
  if (text === undefined) return undefined;
  if (type === 'str' || type === 'inlineStr') return unescaped(text);
  if (text.trim() === '') return undefined;
  if (type === 's') {
    const found = shared.texts[Number(text)];
    if (found === undefined) throw new Error("a cell's text is missing.");
    return found;
  }
  if (type === 'b') return /1|true/i.test(text) ? 'TRUE' : 'FALSE';
  const number = type === 'd' ? dayOf(text, shared.isFrom1904) : Number(text);
  // An error such as #N/A stays text.
  return Number.isFinite(number) ? number : text;
}

export function readCells<T>(
  xml: Buffer,
  shared: Shared,
  convert: (cell: SheetCell) => T,
): Omit<SheetContent<T>, 'comments'> {
  const [rows, merges]: [T[][], SheetContent<T>['merges']] = [[], []];
  /** A formula that was filled into other cells is written only in the first. */
  const filledFrom = new Map<string | undefined, string | undefined>();
  let [row, column] = [-1, -1];
  let cell: Attributes = {};
  let held: string | undefined;
  let formula: string | undefined;
  let filledId: string | undefined;

  function keep(style: string | undefined, type: string | undefined): void {
    const value = valueOf(type, held, shared);
    if (value === undefined && formula === undefined) return;
    const styled = shared.patterns[Number(style ?? 0)] ?? GENERAL;
    const pattern = type === 'd' && styled === GENERAL ? 'yyyy-mm-dd' : styled;
    // An array that grows from nothing takes room for 17 values.
    const cells = (rows[row] ??= Array<T>(Math.min(rows[row - 1]?.length ?? 0, 17)));
    cells[column] = convert({ value, pattern, formula });
  }

  function take(match: RegExpExecArray): void {
    ({ row, column } = placeOf(match[1]!));
    held = match[4];
    formula = undefined;
    keep(match[2], match[3]);
  }

  function open(name: string, attributes: () => Attributes): void {
    if (name === 'c') {
      cell = attributes();
      held = formula = undefined;
      // Without an address, a cell follows the last.
      if (cell.r === undefined) column += 1;
      else ({ row, column } = placeOf(cell.r));
    } else if (name === 'row') {
      const { r } = attributes();
      [row, column] = [r === undefined ? row + 1 : placeOf(`A${r}`).row, -1];
    } else if (name === 'f') filledId = attributes().si;
    else if (name === 'mergeCell') {
      const [from = '', to = from] = attributes().ref?.split(':') ?? [];
      merges.push({ first: placeOf(from), last: placeOf(to) });
    }
  }

  function close(name: string, text: string): void {
    if (name === 'v') held = text;
    else if (name === 'c') keep(cell.s, cell.t);
    else if (name === 't') held = (held ?? '') + text;
    else if (name === 'f') {
      if (text) filledFrom.set(filledId, cell.r);
      formula = text || `(filled from ${filledFrom.get(filledId)})`;
    }
  }

  walk(xml, { open, close, shortcut: { pattern: new RegExp(PLAIN_CELL), take } });
  return { rows, merges };
}
