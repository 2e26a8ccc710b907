import type { Workspace } from 'muster/skill';
import { formatOf, needsReader } from '../../src-main/documents/formats';
import type { QueryResult } from '../../src-main/documents/tables/query';
import type { Table } from '../../src-main/documents/tables/table';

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

async function contentOf(
  workspace: Workspace,
  given: string,
): Promise<{ path: string; content: string | Buffer }> {
  const format = formatOf(given);
  if (format === 'xlsx') {
    const { path, bytes } = await workspace.readBytes(given);
    return { path, content: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength) };
  }
  if (needsReader(format) || format === 'html' || format === 'markdown')
    throw new Error(`${given} is no CSV file or spreadsheet. Read it with read_document.`);
  const { path, text } = await workspace.read(given);
  return { path, content: text };
}

export async function queryFile(
  workspace: Workspace,
  { path: given, sql, sheet }: TableQuery,
  mostRows: number,
): Promise<QueryResult & { table: Table }> {
  const [{ path, content }, { Table }, { query }] = await Promise.all([
    contentOf(workspace, given),
    import('../../src-main/documents/tables/table'),
    import('../../src-main/documents/tables/query'),
  ]);
  // A result is not the file's text, so it gives no right to replace the file.
  await workspace.shown(path, 'part');
  const table = await Table.open(path, content, sheet);
  return { ...(await query(table, sql, mostRows)), table };
}
