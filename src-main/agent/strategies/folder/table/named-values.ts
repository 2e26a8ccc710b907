// A look lists a column's words only where they are few. In any other, a small model makes up the rest of a name.
import { identifier } from '../../../../documents/tables/quote-names';
import { literal } from '../../../../documents/tables/sql-text';
import { QUERY_TABLE } from '../../../../protocol/team/skill';
import { plainResultText, succeeded } from '../../../tools/results';
import type { RoutineSteps } from '../steps';
import { properNamesIn } from './conditions';
import type { TablePlace } from './query';
import { rowsIn, sampleOf } from './sample';
import { names } from './wording';

const MOST = { names: 4, columns: 20, values: 8, chars: 60, rows: 200 };

/** The look, with a line for each further column that has a name of the request. */
export async function withNamedValues(steps: RoutineSteps, table: TablePlace, look: string): Promise<string> {
  const { columns, figures, dates, words } = sampleOf(look);
  const known = [...columns, ...[...words.values()].flat()];
  const wanted = properNamesIn(steps.request).filter((name) => !known.some((one) => names(one, name)));
  const open = columns.filter((name) => !figures.includes(name) && !dates.includes(name) && !words.has(name));
  if (wanted.length === 0 || open.length === 0) return look;
  const selects = open
    .slice(0, MOST.columns)
    .map(identifier)
    .map((column, at) => {
      const tests = wanted.slice(0, MOST.names).map((name) => `${column} LIKE ${literal(`%${name}%`)}`);
      return `SELECT DISTINCT ${at}, ${column} FROM data WHERE length(${column}) <= ${MOST.chars} AND (${tests.join(' OR ')})`;
    });
  // The comment also keeps a later turn from taking it for the query of an answer.
  const { outcome } = await steps.consult(QUERY_TABLE, {
    ...table,
    sql: `/* Finds names */ ${selects.join(' UNION ')}`,
  });
  const found = succeeded(outcome) ? rowsIn(plainResultText(outcome)).slice(1) : [];
  const lists = open.map((column, at) => ({
    column,
    values: found.flatMap(([place, value = '']) =>
      place === String(at) && wanted.some((name) => names(value, name)) ? literal(value) : [],
    ),
  }));
  // What is left out might be what is meant.
  if (found.length >= MOST.rows || lists.some(({ values }) => values.length > MOST.values)) return look;
  const lines = lists.flatMap(({ column, values }) =>
    values.length > 0 ? `[${identifier(column)} has, among others: ${values.join(', ')}]` : [],
  );
  return [look, ...lines].join('\n');
}
