import type { LocalContext } from 'muster/skill';
import { placeMarkedBy } from '../../src-main/documents/as-text';
import { cutPage } from '../shared/text';

const MAX_HEADER_CHARS = 2000;

/** A table's later pages mean nothing without the names of its columns, which may follow a title or comments. */
export function csvHeaderOf(table: string): string {
  const lines = table.slice(0, MAX_HEADER_CHARS).split('\n').slice(0, -1);
  const header = lines.find(
    (line) => !line.startsWith('# ') && line.split(/[,;\t]/).filter(Boolean).length > 1,
  );
  return header ? `${header}\n` : '';
}

/** A page of a converted text. It begins with the place and the table's header that it continues. */
export function convertedPage(text: string, page: number, context: LocalContext): string {
  const { from } = cutPage(text, page, context);
  const before = text.slice(0, from).trimEnd().split('\n');
  const [next = ''] = text
    .slice(from, from + 300)
    .trimStart()
    .split('\n');
  const mark = placeMarkedBy(next) ? undefined : before.findLast(placeMarkedBy);
  const header =
    text[from] === '|' ? before[before.findLastIndex((line) => !line.startsWith('|')) + 1] : undefined;
  const lead = [mark, header?.slice(0, MAX_HEADER_CHARS)].map((line) => (line ? `${line}\n` : '')).join('');
  // "Page" would be taken for one of the document's own.
  return cutPage(text, page, context, lead).text.replace(/\[Page (?=\d+ of \d+\.[^\n]*\]$)/, '[Part ');
}
