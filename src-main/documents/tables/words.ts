// What a column of text holds. A model that has seen only some rows guesses a word's spelling, and then finds no row.
import { identifier } from './quote-names';
import { LITERAL, columnCalled, literal, textOfLiteral } from './sql-text';
import type { Table } from './table';

const MOST = { columns: 20, words: 20, chars: 300, near: 5 };
const COMPARED =
  /("(?:[^"]|"")+"|`[^`]+`|\[[^\]]+\]|[\p{L}\w]+)\s*(?:(?:==?|!=|<>)\s*('(?:[^']|'')*')|(?:not\s+)?in\s*\(((?:\s*'(?:[^']|'')*'\s*,?)+)\))/giu;

/** Begins a note on a text that a query looks for, and that its column lacks. */
export const NO_SUCH_WORD = 'No row has';

/** As SQL spells them. Undefined for a column that has many, or holds no text. */
function fewWords(table: Table, name: string): string | undefined {
  const { type, values } = table.column(name);
  if (type !== 'text') return undefined;
  const words = new Set<string>();
  for (const value of values)
    if (value !== null && words.add(String(value)).size > MOST.words) return undefined;
  const list = [...words].map(literal).join(', ');
  return list !== '' && list.length <= MOST.chars ? list : undefined;
}

/** A note for each column that has few words. */
export function wordNotes(table: Table): string[] {
  return table.names.slice(0, MOST.columns).flatMap((name) => {
    const words = fewWords(table, name);
    return words ? `${identifier(name)} is one of: ${words}` : [];
  });
}

/** A note for each text that the query compares a column with, and that no row has there. */
export function missingWordNotes(table: Table, sql: string): string[] {
  return [...sql.matchAll(COMPARED)].flatMap(([, written = '', one, several]) => {
    const name = columnCalled(table.names, written);
    if (name === undefined || table.column(name).type !== 'text') return [];
    const { values } = table.column(name);
    return [...(one ?? several ?? '').matchAll(LITERAL)].flatMap(([whole]) => {
      const wanted = textOfLiteral(whole);
      const isLike = (value: unknown): boolean => String(value).toLowerCase() === wanted.toLowerCase();
      const like = values.find(isLike);
      if (wanted === '' || values.includes(wanted) || (like && /\bnocase\b/i.test(sql))) return [];
      const isPart = (value: unknown): boolean =>
        ` ${value} `.toLowerCase().includes(` ${wanted.toLowerCase()} `);
      const near = like ? [like] : [...new Set(values.filter(isPart))].slice(0, MOST.near);
      const has = near.map((value) => literal(String(value))).join(', ') || fewWords(table, name);
      return `${NO_SUCH_WORD} ${whole} in ${identifier(name)}.${has ? ` It has: ${has}` : ''}`;
    });
  });
}
