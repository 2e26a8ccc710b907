// Reads a batch's rows from a table, a JSONL file or a folder. It runs on a thread.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import { glob } from 'tinyglobby';
import { formatOf, formatShownBy, formatToSaveAs, needsReader } from '../../../documents/formats';
import { parseCsv } from '../../../documents/readers/csv';
import { Table } from '../../../documents/tables/table';
import { parseJson } from '../../../domain/attempt';
import { isTooDeep } from '../../../domain/nesting';
import { ProblemError, fail, toProblem } from '../../../domain/problem';
import { isRecord } from '../../../domain/record';
import { counted, someOf } from '../../../domain/words/figures';
import { MAX } from '../../../protocol/limits';
import type { BatchSource, RowInput } from '../../../protocol/views/batch';
import { hasSecretName } from '../../../workspace/guards/secret-files';
import { decodeText, isText } from '../../../workspace/text/encoding';

export interface Source {
  columns: string[];
  rows: RowInput[];
  notes: string[];
  isFolder: boolean;
}

const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const NOT_DOCUMENTS = ['**/node_modules/**', '**/~$*', '**/Thumbs.db', '**/desktop.ini'];

export async function hashOfFile(path: string): Promise<string | undefined> {
  const hash = createHash('sha256');
  try {
    for await (const piece of createReadStream(path)) hash.update(piece as Buffer);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
  return hash.digest('hex');
}

/** A whole number that a double cannot hold, such as a long id, is kept as text. */
function parseExactly(text: string): unknown {
  const isLong = (token: string): boolean => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
  return parseJson(
    /\d{16}/.test(text) ? text.replace(JSON_TOKEN, (one) => (isLong(one) ? `"${one}"` : one)) : text,
  );
}

function readObjects(name: string, text: string): Omit<Source, 'isFolder'> {
  const list = text.trimStart().startsWith('[') ? parseExactly(text) : undefined;
  const entries: [string, unknown][] = Array.isArray(list)
    ? list.map((item, at) => [`Item ${at + 1}`, item])
    : text.split('\n').flatMap((line, at) => (line.trim() ? [[`Line ${at + 1}`, parseExactly(line)]] : []));
  const rows = entries.map(([place, row]) =>
    isRecord(row) && !isTooDeep(row) ? row : fail('bad_input', `${place} of ${name} is no JSON object.`),
  );
  return { columns: [...new Set(rows.flatMap(Object.keys))], rows, notes: [] };
}

/** A list of texts under one name has no separator, whatever commas and semicolons the texts hold. */
function isOneColumn(text: string, wanted: string[]): boolean {
  const [head = ''] = /^.*/.exec(text.trimStart()) ?? [];
  if (/[,;\t|]/.test(head)) return false;
  const name = head.replaceAll('"', '').trim().toLowerCase();
  if (wanted.some((one) => one.trim().toLowerCase() === name)) return true;
  const filled = parseCsv(text.slice(0, 50_000)).rows.filter((row) => row.some(Boolean));
  return filled.filter((row) => row.length === 1).length > filled.length / 2;
}

async function readTable(
  name: string,
  content: string | Buffer,
  sheet?: string,
): Promise<Omit<Source, 'isFolder'>> {
  const table = await Table.open(name, content, sheet);
  const unclosed = table.notes.find((note) => note.includes('is not closed'));
  if (unclosed) fail('bad_input', `${name}: ${unclosed}`);
  const columns = table.names.map((column) => table.cells(column));
  const rows = Array.from({ length: table.size }, (_, at) =>
    Object.fromEntries(columns.map((column) => [column.name, column.cells[at]])),
  );
  return { columns: table.names, rows, notes: table.notes };
}

async function readRows({ source, sheet }: BatchSource, wanted: string[]): Promise<Omit<Source, 'isFolder'>> {
  const [name, bytes] = [basename(source), await readFile(source)];
  const format = formatShownBy(bytes) ?? formatOf(name);
  if (format === 'xlsx') return readTable(name, bytes, sheet);
  if (sheet) fail('bad_input', `${name} is no workbook, so it has no sheet "${sheet}".`);
  const decoded = decodeText(bytes);
  if (needsReader(format) || formatToSaveAs(name) || !isText(decoded))
    fail('bad_input', `${name} has no rows. Give a CSV, XLSX or JSONL file, or a folder.`);
  const text = decoded.text.replace(/\r\n?/g, '\n');
  const read = /^\.(jsonl?|ndjson)$/i.test(extname(name))
    ? readObjects(name, text)
    : await readTable(name, isOneColumn(text, wanted) ? `sep=\u001f\n${text}` : text);
  return { ...read, notes: read.notes.concat(decoded.doubt ?? []) };
}

/** `text` is read only as its row runs. */
async function readFolder(
  folder: string,
  isOwn: (path: string) => boolean,
): Promise<Omit<Source, 'isFolder'>> {
  const found = await glob('**', { cwd: folder, ignore: NOT_DOCUMENTS, followSymbolicLinks: false });
  const secret = found.filter(hasSecretName);
  const rows = found
    .filter((path) => !hasSecretName(path) && !isOwn(join(folder, path)))
    .toSorted(new Intl.Collator('en', { numeric: true }).compare)
    .map((path) => ({ path, name: basename(path) }));
  const notes = secret.length > 0 ? [`Left out, as files of secrets: ${someOf(secret)}.`] : [];
  return { columns: ['path', 'name', 'text'], rows, notes };
}

/** `wanted` are the names in the prompt. `isOwn` tells the batch's own results, which may lie in its folder. */
export async function readSource(
  given: BatchSource,
  wanted: string[] = [],
  isOwn: (path: string) => boolean = () => false,
): Promise<Source> {
  const { source } = given;
  try {
    const entry = await stat(source);
    const isFolder = entry.isDirectory();
    if (!isFolder && !entry.isFile()) fail('bad_input', `${source} is neither a file nor a folder.`);
    if (!isFolder && entry.size > MAX.batchBytes)
      fail('too_large', `${source} is too large: a batch's file may have ${MAX.batchBytes / 2 ** 20} MiB.`);
    const read = await (isFolder ? readFolder(source, isOwn) : readRows(given, wanted));
    const { length } = read.rows;
    if (length === 0) fail('bad_input', `${source} has no ${isFolder ? 'files' : 'rows of data'}.`);
    if (length > MAX.batchRows)
      fail(
        'too_large',
        `${source} has ${counted(length, 'row')}, and a batch may have ${counted(MAX.batchRows, 'row')}.`,
        {
          hint: 'Split it.',
        },
      );
    return { ...read, isFolder };
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    if ((error as NodeJS.ErrnoException).code === 'ENOENT')
      fail('not_found', `There is no file or folder ${source}.`);
    return fail('bad_input', toProblem(error).message);
  }
}
