// Writes a batch's results. It runs on a thread, and for CSV and JSONL holds only a page of rows at a time.
import { writeFile } from 'node:fs/promises';
import { csvLine } from '../../../documents/writers/csv';
import type { Value } from '../../../documents/writers/xlsx';
import { ANSWER, fieldsOfResult } from '../../../domain/features/batch-results';
import { asText } from '../../../domain/messages';
import type { StoredRow } from '../../../journal/features/batches';
import type { ResultFormat } from '../../../protocol/views/batch';

export interface Layout {
  columns: string[];
  fields: string[];
  /** By position, what a row that waits for a person has so far. */
  paused: Record<number, object>;
}

type Rows = () => Iterable<StoredRow>;

const PIECE_CHARS = 65_536;
const BOM = '\uFEFF';

const valueOf = (value: unknown): Value =>
  typeof value === 'number' || typeof value === 'boolean' ? value : asText(value ?? '');

function* jsonLines(rows: Rows, { paused }: Layout): Iterable<string> {
  for (const { position: row, input, result } of rows()) {
    const outcome = result ?? paused[row];
    if (outcome) yield `${JSON.stringify({ row, input, ...outcome })}\n`;
  }
}

/** The header, and then every row, also one that has not run. A column of the source keeps its name. */
function* table(rows: Rows, { columns, fields, paused }: Layout): Iterable<Value[]> {
  const found = new Set(fields);
  for (const { result } of rows())
    for (const name of result ? fieldsOfResult(result).keys() : []) found.add(name);
  const names = found.delete(ANSWER) || found.size === 0 ? [...found, ANSWER] : [...found];
  const taken = new Set(columns.map((name) => name.toLowerCase()));
  const unique = (prefix: string) => (wanted: string) => {
    let name = wanted;
    while (taken.has(name.toLowerCase())) name = `${prefix}_${name}`;
    taken.add(name.toLowerCase());
    return name;
  };
  const facts = ['answered_by', 'status', 'error', 'warnings', 'cost', 'run_id'];
  yield [...columns, ...names.map(unique('output')), ...facts.map(unique('run'))];
  for (const { position, input, state, result } of rows()) {
    const own = result && fieldsOfResult(result);
    yield [
      ...columns.map((name) => (Object.hasOwn(input, name) ? input[name] : '')),
      ...names.map((name) => own?.get(name)),
      result?.answered_by,
      result?.status ?? (paused[position] ? 'paused' : state),
      result?.error?.message,
      result?.warnings.map(({ message }) => message).join(' '),
      result?.usage.cost,
      result?.run_id,
    ].map(valueOf);
  }
}

/** Excel takes a file for UTF-8 only by its mark, which other programs may trip over. So plain ASCII has none. */
function* csvLines(rows: Rows, layout: Layout): Iterable<string> {
  for (const cells of table(rows, layout)) {
    if (!/[\u0080-\uffff]/.test(cells.join())) continue;
    yield BOM;
    break;
  }
  for (const cells of table(rows, layout)) yield csvLine(cells);
}

function* inPieces(lines: Iterable<string>): Iterable<string> {
  let piece = '';
  for (const line of lines) {
    piece += line;
    if (piece.length < PIECE_CHARS) continue;
    yield piece;
    piece = '';
  }
  yield piece;
}

export async function writeResults(
  path: string,
  format: ResultFormat,
  rows: Rows,
  layout: Layout,
): Promise<void> {
  const content =
    format === 'xlsx'
      ? (await import('../../../documents/writers/xlsx')).xlsxOfRows([...table(rows, layout)])
      : inPieces((format === 'csv' ? csvLines : jsonLines)(rows, layout));
  await writeFile(path, content, { flag: 'wx', flush: true });
}
