// In SQL an empty cell is unlike nothing, so a test such as "is not 'late'" leaves its row out too.
import { LITERAL, QUOTED_NAME, columnCalled } from './sql-text';
import type { Table } from './table';

/** Begins the note on such rows. */
export const EMPTY_LEFT_OUT = 'Rows were left out for being empty';

const TEXT = String.raw`'(?:[^']|'')+'`;
const UNLIKE = new RegExp(
  String.raw`${LITERAL.source}|(?<![\p{L}\w.])(${QUOTED_NAME}|[\p{L}\w]+)\s*(?:(?:!=|<>|\snot\s+like)\s*${TEXT}|\snot\s+in\s*\(\s*${TEXT}(?:\s*,\s*${TEXT})*\s*\))(?!'|\s*(?:\|\||collate\b|escape\b))`,
  'giu',
);

export function emptyCellNotes(table: Table, sql: string): string[] {
  if (/\bis\s+(not\s+)?null\b/i.test(sql)) return [];
  return [...sql.matchAll(UNLIKE)].flatMap(([test, written]) => {
    const name = written && columnCalled(table.names, written);
    const hasEmpty = name && table.column(name).values.includes(null);
    return hasEmpty ? `${EMPTY_LEFT_OUT} in ${written}. To keep them: (${written} IS NULL OR ${test})` : [];
  });
}

export const keepingEmptyCells = (sql: string): string =>
  sql.replace(UNLIKE, (test, written?: string) => (written ? `(${written} IS NULL OR ${test})` : test));
