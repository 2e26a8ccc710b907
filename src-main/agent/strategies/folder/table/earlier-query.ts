// The query behind an earlier answer, and the rows that it picked.
import { LITERAL, QUOTED_NAME } from '../../../../documents/tables/sql-text';
import type { Condition } from './conditions';
import type { Sample } from './sample';
import { names } from './wording';

const IN_RECORD = / called (?:query_table|draw_chart)\(.*?"(SELECT .*?)"(?:, "[^"]*")*\): "/gi;
const TOKEN = new RegExp(String.raw`${LITERAL.source}|${QUOTED_NAME}|[();]|\w+|\s+|.`, 'gu');
const AFTER_WHERE = /^(group|order|limit|having|;)$/i;

/** From the record of a turn's work. */
export const lastQueryIn = (work = ''): string | undefined => [...work.matchAll(IN_RECORD)].at(-1)?.[1];

/** The tests that AND joins in the WHERE of a plain query. */
function testsIn(sql: string): string[] {
  const tokens: string[] = sql.match(TOKEN) ?? [];
  const table = tokens.findIndex((token) => /^from$/i.test(token));
  const from = tokens.findIndex((token, at) => at > table && /^where$/i.test(token));
  if (from < 0 || tokens.filter((token) => /^select$/i.test(token)).length > 1) return [];
  const tests = [''];
  let [depth, isInRange] = [0, false];
  for (const token of tokens.slice(from + 1)) {
    const word = depth === 0 ? token.toLowerCase() : '';
    if (AFTER_WHERE.test(word)) break;
    if (word === 'or') return [];
    depth += Number(token === '(') - Number(token === ')');
    if (word === 'and' && !isInRange) tests.push('');
    else tests[tests.length - 1] += token;
    if (word === 'and' || word === 'between') isInRange = word === 'between';
  }
  return tests.map((test) => test.trim());
}

export function conditionsOfQuery(sql: string, { columns }: Sample): Condition[] {
  const longestFirst = columns.toSorted((a, b) => b.length - a.length);
  return testsIn(sql).flatMap((test) => {
    const [column, ...others] = longestFirst.filter((name) => names(`- ${test.replace(LITERAL, '')}`, name));
    // A part of it may no longer hold.
    if (others.some((name) => !names(`- ${column}`, name))) return [];
    return column
      ? { column, sql: test, marks: test.match(LITERAL) ?? test.match(/\b\d+\b/g) ?? [], at: 0 }
      : [];
  });
}
