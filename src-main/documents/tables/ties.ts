// A query for "the most" gives one row, also where several have as much. Which one is chance.
import { isDeepStrictEqual } from 'node:util';
import { attempt } from '../../domain/attempt';
import { clipped } from '../../domain/words/figures';
import type { Value } from './column';

/** Begins the note on rows that a query left out. */
export const TIED = 'Tied with the last row, and left out:';
const MOST_TIED = 20;

const ORDERED_AND_LIMITED =
  /^(.*\border\s+by\s(?:[^()]|\((?:[^()]|\([^()]*\))*\))+?)\slimit\s+(\d+)[\s;]*$/is;
/** SQLite takes the other columns from a row that has the extreme. */
const BESIDE_EXTREME =
  /^\s*select\s([^()]+),\s*(max|min)\s*\(([^(),]+)\)(?:\s+(?:as\s+)?(?:\w+|["`][^"`]+["`]))?\s+(from\s+data(?:\s+where\s(?:(?!\b(?:group|order|limit|select)\b)[^;])+)?)[\s;]*$/is;
const MOST_SQL_CHARS = 2000;

/** The query without its limit, so that it ends in its order. */
function rankingOf(sql: string): { ranked: string; limit: number } | undefined {
  if (sql.length > MOST_SQL_CHARS || /--|\brandom/i.test(sql)) return undefined;
  const [, ranked, limit] = ORDERED_AND_LIMITED.exec(sql) ?? [];
  if (ranked) return { ranked, limit: Number(limit) };
  const [, columns, extreme, of, from] = BESIDE_EXTREME.exec(sql) ?? [];
  const order = `${of} ${extreme?.toLowerCase() === 'max' ? 'DESC' : 'ASC'} NULLS LAST`;
  return columns ? { ranked: `SELECT ${columns}, ${of} ${from} ORDER BY ${order}`, limit: 1 } : undefined;
}

/**
 * A note on the rows that rank as the last of `rows` does, and are not among them. The query is run with ties broken one
 * way and the other. The two lists begin with the same rows just where no tie is cut through.
 */
export function tieNotes(sql: string, rows: Value[][], run: (sql: string) => Value[][]): string[] {
  const ranking = rankingOf(sql);
  const [first] = rows;
  if (!first || ranking?.limit !== rows.length) return [];
  const { ranked, limit } = ranking;
  const inWords = (row: Value[]): string => row.map((value) => clipped(String(value ?? 'NULL'))).join(' | ');
  const [rising, falling] = ['ASC', 'DESC'].map((way) => {
    const breakers = first.map((_, at) => `${at + 1} ${way}`);
    return attempt(() => run(`${ranked}, ${breakers.join()} LIMIT ${limit + MOST_TIED}`).map(inWords));
  });
  if (!rising || !falling) return [];
  const agree = (count: number): boolean =>
    isDeepStrictEqual(rising.slice(0, count).sort(), falling.slice(0, count).sort());
  let count = limit;
  while (count < rising.length && !agree(count)) count++;
  const given = rows.map(inWords);
  const tied = [...new Set(rising.slice(0, count))].filter((row) => !given.includes(row));
  return tied.length > 0 ? [`${TIED} ${[...tied, ...(agree(count) ? [] : ['and more'])].join('; ')}`] : [];
}
