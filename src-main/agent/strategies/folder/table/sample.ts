// What a look at a table's first rows shows of its columns.
import { LITERAL } from '../../../../documents/tables/sql-text';
import { cellsOf } from '../tables';

export const WORD_LIST = /^\["((?:[^"]|"")+)" (?:is one of|has, among others): (.*)\]$/gm;

export interface Sample {
  columns: string[];
  figures: string[];
  /** Earliest first. */
  dates: string[];
  /** For each column that has few words, those as SQL spells them. */
  words: Map<string, string[]>;
}

export const columnOfList = (name: string): string => name.replaceAll('""', '"');
/** In a JSON string, these need no escape. */
export const quoted = (name: string): string => `\`${name.replaceAll('`', '``')}\``;

/** The cells of a query's result, with its header first. */
export const rowsIn = (result: string): string[][] =>
  result
    .split('\n')
    .filter((line, at) => at !== 1 && line.startsWith('|'))
    .map(cellsOf);

/** `look` is the result of `query_table` for the first rows. */
export function sampleOf(look: string): Sample {
  const [columns = [], ...rows] = rowsIn(look);
  const firstOf = (name: string, form: RegExp): string | undefined =>
    rows.map((row) => row[columns.indexOf(name)] ?? '').find((cell) => form.test(cell));
  const dateOf = (name: string): string => firstOf(name, /^\d{4}-\d\d-\d\d/) ?? '';
  return {
    columns,
    figures: columns.filter((name) => firstOf(name, /^-?\d+(\.\d+)?$/)),
    dates: columns.filter(dateOf).sort((a, b) => dateOf(a).localeCompare(dateOf(b))),
    words: new Map(
      [...look.matchAll(WORD_LIST)].map(([, name = '', list = '']) => [
        columnOfList(name),
        list.match(LITERAL) ?? [],
      ]),
    ),
  };
}
