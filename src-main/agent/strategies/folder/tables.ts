// Tables as a small model can use them. They come as the readers and `query_table` write them, a row to a line.
import { cellsOfRow } from '../../../documents/tables/markdown-row';
import { identifier } from '../../../documents/tables/quote-names';

const TABLE_LINES = /^(\|.*\|)\n\|(?: --- \|)+((?:\n\|.*\|$)+)/gm;
const MOST = { columns: 20, values: 20, valueChars: 300 };

const cellsOf = (line: string): string[] => cellsOfRow(line).map((cell) => cell.trim());

/** Each cell beside its column's name, since it loses count of the columns. A table of two often has no header, and stays. */
export function withNamedCells(text: string): string {
  return text.replace(TABLE_LINES, (table, header: string, rows: string) => {
    const names = cellsOf(header);
    if (names.length <= 2) return table;
    const named = (cell: string, at: number): string | [] =>
      cell ? (names[at] ? `${names[at]}: ${cell}` : cell) : [];
    return rows
      .trim()
      .split('\n')
      .map((row) => `- ${cellsOf(row).flatMap(named).join('; ')}`)
      .join('\n');
  });
}

/** A query for the words in each column that has few. The first rows may lack the one asked about, and it would guess the spelling. */
export function wordsQuery(firstRows: string): string {
  const columns = cellsOf(firstRows.split('\n', 1)[0] ?? '').slice(0, MOST.columns);
  const lists = columns.map((name) => {
    const column = identifier(name);
    const words = `SELECT DISTINCT ${column} AS word FROM data WHERE typeof(${column}) = 'text' LIMIT ${MOST.values + 1}`;
    const isFew = `count(*) <= ${MOST.values} AND sum(length(word)) <= ${MOST.valueChars}`;
    return `(SELECT iif(${isFew}, group_concat(quote(word), ', '), '') FROM (${words})) AS ${column}`;
  });
  return `SELECT ${lists.join(', ')}`;
}

/** From the result of `wordsQuery`. */
export function wordsIn(result: string): string[] {
  const [header = '', , row = ''] = result.split('\n');
  const names = cellsOf(header);
  return cellsOf(row).flatMap((words, at) => (words ? `${names[at]} is one of: ${words}` : []));
}
