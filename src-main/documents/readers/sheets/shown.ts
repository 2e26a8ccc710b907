// A cell as a spreadsheet shows it.
import { format, isDateFormat } from 'numfmt';
import { attempt } from '../../../domain/attempt';
import { GENERAL, type SheetCell, type Workbook } from './model';

export const DAYS_FROM_1900_TO_1904 = 1462;
const MOST_KNOWN = 10_000;
/** Excel shows these in the reader's own order. Year first cannot be misread. */
const LOCAL_DATES: Record<string, string> = {
  'm/d/yy': 'yyyy-mm-dd',
  'mm-dd-yy': 'yyyy-mm-dd',
  'm/d/yy h:mm': 'yyyy-mm-dd hh:mm',
};

/** The day's number as counted from 1900. */
export const serialOf = (value: number, { isFrom1904 }: Workbook): number =>
  isFrom1904 ? value + DAYS_FROM_1900_TO_1904 : value;

/** A sheet has few formats, and its dates repeat. Each takes long to work out. */
export function remembering<Key, Value>(work: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    const had = known.get(key);
    if (had !== undefined) return had;
    const value = work(key);
    if (known.size < MOST_KNOWN) known.set(key, value);
    return value;
  };
}

/** With no format, a long number such as a bar code would lose its last digits. */
const plain = (value: number): string => String(Number(value.toPrecision(15)));

export function numberShower(pattern: string, book: Workbook): (value: number) => string {
  if (pattern === GENERAL) return plain;
  const isDate = attempt(() => isDateFormat(pattern));
  // A currency's country does not choose the decimal mark, and one sheet must not mix two.
  const own = isDate
    ? (LOCAL_DATES[pattern] ?? pattern)
    : pattern.replace(/(\[\$[^\]-]*)-[^\]]*\]/g, '$1]').replaceAll('[$]', '');
  const hasDay = isDate && /[dy]/i.test(pattern);
  const show = (value: number): string =>
    attempt(() => format(own, hasDay ? serialOf(value, book) : value, { nbsp: false }).trim()) ??
    plain(value);
  return isDate ? remembering(show) : show;
}

export function cellShower(book: Workbook): (cell: SheetCell) => string {
  const showerOf = remembering((pattern: string) => numberShower(pattern, book));
  return ({ value, pattern, formula }) =>
    typeof value === 'number' ? showerOf(pattern)(value) : (value ?? `=${formula}`);
}
