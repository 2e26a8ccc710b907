// One statement that only reads, on a database in memory that holds nothing but the table.
//
// The table is loaded anew for each query. The driver cannot interrupt a statement, so a thread ends the skill host
// when one runs too long.
import { DatabaseSync, type DatabaseSyncInstance, constants } from '@photostructure/sqlite';
import { attempt } from '../../domain/attempt';
import type { Value } from './column';
import { emptyCellNotes } from './empty-cells';
import { identifier, quoteNames } from './quote-names';
import { refuseMisleading } from './refusals';
import type { Table } from './table';
import { tieNotes } from './ties';
import { withinLimits } from './watchdog';
import { missingWordNotes } from './words';

const VALUES_AT_ONCE = 2000;
const MOST_VALUE_BYTES = 10_000_000;
/** Ties are found by two more runs, which must fit in the limit of time too. */
const MOST_MS_TO_REPEAT = 2500;
const READING = [
  constants.SQLITE_SELECT,
  constants.SQLITE_READ,
  constants.SQLITE_FUNCTION,
  constants.SQLITE_RECURSIVE,
];

export interface QueryResult {
  columns: string[];
  rows: Value[][];
  /** There were more rows than were asked for. */
  more: boolean;
  notes: string[];
}

/** The columns as a query must spell them. */
const columnList = ({ names }: Table): string => names.map(identifier).join(', ');

/** Gives the statement, and the columns that it reads. */
function prepare(database: DatabaseSyncInstance, sql: string) {
  const read = new Set<string>();
  database.setAuthorizer((action, subject, column) => {
    if (action === constants.SQLITE_READ && subject === 'data' && column) read.add(column);
    return READING.includes(action) ? constants.SQLITE_OK : constants.SQLITE_DENY;
  });
  const statement = database.prepare(sql);
  const rest = sql.slice(statement.expandedSQL?.length ?? 0).replace(/--.*|\/\*[^]*?\*\/|[\s;]/g, '');
  if (rest !== '') throw new Error('give one statement at a time');
  if (statement.columns().length === 0) throw new Error('not authorized');
  return { statement, read };
}

/** Numbers are all REAL, so that a division keeps its fraction. Columns that the query does not read stay empty. */
function fill(database: DatabaseSyncInstance, table: Table, read: string[]): void {
  const typeOf = (name: string): string =>
    read.includes(name) && table.column(name).type === 'number' ? 'REAL' : 'TEXT';
  const definitions = table.names.map((name) => `${identifier(name)} ${typeOf(name)}`);
  database.setAuthorizer(null);
  database.exec(`DROP TABLE data; CREATE TABLE data (${definitions.join()}); BEGIN`);
  const columns = read.map((name) => table.column(name).values);
  const insertOf = (count: number) =>
    database.prepare(
      `INSERT INTO data (${read.map(identifier).join()}) VALUES ${Array.from({ length: count }, () => `(${read.map(() => '?').join()})`).join()}`,
    );
  const step = Math.ceil(VALUES_AT_ONCE / read.length);
  const insert = insertOf(step);
  for (let from = 0; from < table.size; from += step) {
    const count = Math.min(step, table.size - from);
    const values: Value[] = [];
    for (let row = from; row < from + count; row++)
      for (const column of columns) values.push(column[row] ?? null);
    (count === step ? insert : insertOf(count)).run(...values);
  }
  database.exec('COMMIT');
}

/** Binary fractions leave a trace in the last digits, as in 0.1 + 0.2. */
function shown(value: unknown): Value {
  if (typeof value === 'number') return Number.isInteger(value) ? value : Number(value.toPrecision(15));
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  return typeof value === 'string' || value === null ? value : '(binary)';
}

function explained(table: Table, cause: unknown): Error {
  const why = (cause instanceof Error ? cause.message : String(cause)).replace(/\.$/, '');
  const said = /not authorized|authorization denied/.test(why) ? 'only SELECT is allowed' : why;
  const failure = `The query failed: ${said}. The table is data, with the columns ${columnList(table)}.`;
  // The column may be on another sheet, or in a row that was left out.
  const notes = why.includes('no such column') ? table.notes : [];
  return new Error([failure, ...notes].join(' '), { cause });
}

/** Only for a skill host, which is ended if the query runs too long. */
export async function query(table: Table, given: string, mostRows: number): Promise<QueryResult> {
  const database = new DatabaseSync(':memory:', { limits: { length: MOST_VALUE_BYTES, attach: 0 } });
  try {
    if (given.trim() === '') throw new Error('it is empty');
    database.exec(`PRAGMA temp_store = MEMORY; CREATE TABLE data (${columnList(table)})`);
    const sql = attempt(() => prepare(database, given)) ? given : quoteNames(given, table.names);
    const { read } = prepare(database, sql);
    refuseMisleading(table, sql);
    // The authorizer is not told of the columns that these joins compare.
    const used = table.names.filter((name) => read.has(name) || /\b(using|natural)\b/i.test(sql));
    fill(database, table, used.length > 0 ? used : table.names.slice(0, 1));
    const missing = [...missingWordNotes(table, sql), ...emptyCellNotes(table, sql)];
    const resultOf = (text: string): Pick<QueryResult, 'columns' | 'rows'> => {
      const { statement } = prepare(database, text);
      statement.setReturnArrays(true);
      statement.setReadBigInts(true);
      const rows: Value[][] = [];
      for (const row of statement.iterate() as Iterable<unknown[]>)
        if (rows.push(row.map(shown)) > mostRows) break;
      return { columns: statement.columns().map(({ name }) => name), rows };
    };
    return await withinLimits(() => {
      const began = performance.now();
      const { columns, rows } = resultOf(sql);
      const isQuick = performance.now() - began < MOST_MS_TO_REPEAT;
      const ties =
        rows.length > mostRows || !isQuick ? [] : tieNotes(sql, rows, (text) => resultOf(text).rows);
      return {
        columns,
        rows: rows.slice(0, mostRows),
        more: rows.length > mostRows,
        notes: [...table.notes, ...used.flatMap((name) => table.column(name).notes), ...missing, ...ties],
      };
    });
  } catch (cause) {
    throw explained(table, cause);
  } finally {
    database.close();
  }
}
