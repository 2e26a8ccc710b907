import type { Context, Workspace } from 'muster/skill';
import { formatOf, needsReader } from '../../src-main/documents/formats';
import { AMBIGUOUS } from '../../src-main/documents/tables/grid';
import type { QueryResult } from '../../src-main/documents/tables/query';
import type { Table } from '../../src-main/documents/tables/table';
import { wordNotes } from '../../src-main/documents/tables/words';

export interface TableQuery {
  path: string;
  sql: string;
  sheet?: string;
}

export const QUERY_PARAMETERS = {
  path: { type: 'string', description: 'A CSV or XLSX file' },
  sql: { type: 'string', description: 'One SQLite SELECT. The table is data' },
  sheet: { type: 'string', description: 'By default the first' },
};

const FIRST_ROWS = /^select \* from data limit \d;?$/i;

/** A model asks several times about one sheet, and a large workbook takes many seconds to open. */
let last: { key: string; table: Table } | undefined;

async function contentOf(
  workspace: Workspace,
  given: string,
): Promise<{ path: string; content: string | Buffer; version?: string; doubt?: string }> {
  const format = formatOf(given);
  if (format === 'xlsx') {
    const { path, bytes, version } = await workspace.readBytes(given);
    return { path, version, content: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength) };
  }
  if (needsReader(format) || format === 'html' || format === 'markdown')
    throw new Error(`${given} is no CSV file or spreadsheet. Read it with read_document.`);
  const { path, text, doubt } = await workspace.read(given);
  return { path, content: text, doubt };
}

export async function queryFile(
  context: Context,
  { path: given, sql, sheet }: TableQuery,
  mostRows: number,
): Promise<QueryResult & { table: Table }> {
  const [{ path, content, version, doubt }, { Table }, { query }] = await Promise.all([
    contentOf(context.workspace, given),
    import('../../src-main/documents/tables/table'),
    import('../../src-main/documents/tables/query'),
  ]);
  // A result is not the file's text, so it gives no right to replace the file.
  await context.workspace.shown(path, 'part');
  const key = version && JSON.stringify([path, version, sheet]);
  if (last?.key !== key) last = undefined;
  const table = last?.table ?? (await Table.open(path, content, sheet));
  if (key) last = { key, table };
  const result = await query(table, sql, mostRows);
  // A look at the first rows gives no figure yet.
  if (FIRST_ROWS.test(sql)) {
    const words = result.rows.length < table.size ? wordNotes(table) : [];
    return { ...result, table, notes: [...result.notes, ...words] };
  }
  // A model may not pass a doubt on.
  const doubts = result.notes.filter((note) => note.startsWith(AMBIGUOUS)).concat(doubt ?? []);
  for (const note of doubts) await context.warn(`${table.title}: ${note}`);
  return { ...result, table };
}
