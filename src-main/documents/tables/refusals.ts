// Queries that SQLite would run, and answer wrongly.
import { firstText } from './column';
import { identifier } from './quote-names';
import type { Table } from './table';

/** SQLite would take a column of text, or its name in single quotes, for 0. */
const ADDED_UP =
  /\b(?:sum|avg|total)\s*\(\s*(?:distinct\s+)?(?:\w+\.)?("[^"]+"|'[^']+'|`[^`]+`|\[[^\]]+\]|[\p{L}\w]+)\s*\)/giu;
const NAME = String.raw`(?:"[^"]+"|\x60[^\x60]+\x60|\[[^\]]+\]|(?<![\p{L}\w])[\p{L}_][\p{L}\w]*)`;
const OPERAND = String.raw`(\b(?:max|min|date)\s*\(\s*${NAME}\s*\)|${NAME}(?![\p{L}\w]*\s*\())`;
const SUBTRACTED = new RegExp(String.raw`${OPERAND}\s*-\s*${OPERAND}`, 'giu');
const TEXT = /'(?:[^']|'')*'/g;

function columnCalled({ names }: Table, written: string): string | undefined {
  const bare = written.replace(/^["'`[](.*).$/, '$1').toLowerCase();
  return names.find((one) => one.toLowerCase() === bare);
}

export function refuseSumsOfText(table: Table, sql: string): void {
  for (const [, written = ''] of sql.matchAll(ADDED_UP)) {
    const name = columnCalled(table, written);
    if (name === undefined) continue;
    if (written.startsWith("'")) throw new Error(`${written} is a text. The column is ${identifier(name)}`);
    // The query may give the name to a value of its own.
    const isRedefined =
      sql.toLowerCase().includes(` as ${written.toLowerCase()}`) && /\bselect\b[^]*\bselect\b/i.test(sql);
    const example = !isRedefined && table.column(name).type !== 'number' && firstText(table.cells(name));
    if (example) throw new Error(`${identifier(name)} cannot be added up, since ${example}`);
  }
}

/** A date is a text, of which SQLite would take only the year. */
export function refuseDifferenceOfDates(table: Table, sql: string): void {
  for (const [whole, ...written] of sql.replace(TEXT, "''").matchAll(SUBTRACTED)) {
    const columns = written.map((one) => columnCalled(table, one.replace(/^\w+\s*\(\s*|\s*\)$/g, '')));
    if (columns.some((name) => name !== undefined && table.column(name).type === 'date'))
      throw new Error(
        `${whole} subtracts dates. For days, write julianday(${written[0]}) - julianday(${written[1]})`,
      );
  }
}
