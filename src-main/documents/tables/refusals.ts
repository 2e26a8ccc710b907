// Queries that SQLite would run, and answer wrongly.
import { firstText } from './column';
import { identifier } from './quote-names';
import { LITERAL, QUOTED_NAME, columnCalled } from './sql-text';
import type { Table } from './table';

const NAME = String.raw`(?:${QUOTED_NAME}|(?<![\p{L}\w])[\p{L}_][\p{L}\w]*)`;
/** SQLite would take a column of text, or its name in single quotes, for 0. */
const ADDED_UP = new RegExp(
  String.raw`\b(?:sum|avg|total)\s*\(\s*(?:distinct\s+)?(?:\w+\.)?('[^']+'|${QUOTED_NAME}|[\p{L}\w]+)\s*\)`,
  'giu',
);
const COLUMN = String.raw`(?:\b\w+\.)?${NAME}(?![\p{L}\w]*\s*[(.])`;
const OPERAND = String.raw`(\b(?:max|min|date)\s*\(\s*${COLUMN}\s*\)|${COLUMN})`;
/** Texts, comments and quoted names are matched too, so that nothing is found inside them. */
const SUBTRACTED = new RegExp(
  String.raw`${LITERAL.source}|--.*|/\*[^]*?(?:\*/|$)|${OPERAND}\s*-\s*${OPERAND}|${QUOTED_NAME}`,
  'giu',
);

const SUM = String.raw`\b(?:sum|total)\s*\([^()]*\)`;
const BESIDE_SUM = new RegExp(String.raw`${SUM}\s*[*/]\s*(${COLUMN})|(${COLUMN})\s*[*/]\s*${SUM}`, 'giu');

/** The query may give a column's name to a value of its own. */
const isRedefined = (sql: string, written: string): boolean =>
  sql.toLowerCase().includes(` as ${written.toLowerCase()}`) && /\bselect\b[^]*\bselect\b/i.test(sql);

function refuseSumsOfText(table: Table, sql: string): void {
  for (const [, written = ''] of sql.matchAll(ADDED_UP)) {
    const name = columnCalled(table.names, written);
    if (name === undefined) continue;
    if (written.startsWith("'")) throw new Error(`${written} is a text. The column is ${identifier(name)}`);
    const example =
      !isRedefined(sql, written) && table.column(name).type !== 'number' && firstText(table.cells(name));
    if (example) throw new Error(`${identifier(name)} cannot be added up, since ${example}`);
  }
}

/** A date is a text, of which SQLite would take only the year. */
function refuseDifferenceOfDates(table: Table, sql: string): void {
  const isDate = (operand: string): boolean => {
    const written = operand.replace(/^\w+\s*\(\s*|\s*\)$/g, '').replace(/^\w+\./, '');
    const name = columnCalled(table.names, written);
    return name !== undefined && !isRedefined(sql, written) && table.column(name).type === 'date';
  };
  for (const [whole, later, earlier] of sql.matchAll(SUBTRACTED))
    if (later && earlier && (isDate(later) || isDate(earlier)))
      throw new Error(
        `${whole} subtracts dates. For days, write julianday(${later}) - julianday(${earlier})`,
      );
}

/** Where rows are not grouped, SQLite would take such a column from any one of them. */
function refuseColumnBesideSum(table: Table, sql: string): void {
  if (/\bgroup\s+by\b|\bover\b|\bselect\b[^]*\bselect\b/i.test(sql)) return;
  for (const [, after, before] of sql.replace(LITERAL, "''").matchAll(BESIDE_SUM)) {
    const name = columnCalled(table.names, after ?? before ?? '');
    if (name) throw new Error(`${identifier(name)} would be taken from one row alone. Put it inside SUM`);
  }
}

export function refuseMisleading(table: Table, sql: string): void {
  refuseSumsOfText(table, sql);
  refuseDifferenceOfDates(table, sql);
  refuseColumnBesideSum(table, sql);
}
