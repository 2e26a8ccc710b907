// From a question to a query's result. The model writes only the SQL.
import { EMPTY_LEFT_OUT, keepingEmptyCells } from '../../../../documents/tables/empty-cells';
import { quoteNames } from '../../../../documents/tables/quote-names';
import { LITERAL, textOfLiteral } from '../../../../documents/tables/sql-text';
import { NO_SUCH_WORD } from '../../../../documents/tables/words';
import { parseLoosely } from '../../../../models/repair';
import { closed } from '../../../../models/schemas';
import type { StepOutcome } from '../../../../protocol/events/step';
import { QUERY_TABLE } from '../../../../protocol/team/skill';
import { plainResultText, succeeded } from '../../../tools/results';
import { FIRST_ROWS, foundNothing } from '../../constrained/tables';
import type { RoutineSteps } from '../steps';
import { loneFigureIn } from './figure-check';
import { rowsIn, sampleOf } from './sample';
import type { Terms } from './terms';
import { names } from './wording';

const SQL = closed({ sql: { type: 'string', maxLength: 400 } });
const MOST_QUERIES = 2;
/** One column of numbers, which the model would add up itself. */
const BARE_FIGURES = /^\| --- \|(\n\| -?[\d.]+ \|){4}/m;
const ABSENT = new RegExp(String.raw`^\[${NO_SUCH_WORD} (${LITERAL.source})`, 'gm');

export interface TablePlace {
  path: string;
  sheet?: string;
}

/** Its first rows, or why they cannot be read. */
export async function lookAt(steps: RoutineSteps, table: TablePlace): Promise<{ text: string; ok: boolean }> {
  const { outcome } = await steps.consult(QUERY_TABLE, { ...table, sql: FIRST_ROWS });
  return { text: plainResultText(outcome), ok: succeeded(outcome) };
}

export interface Queried {
  sql: string;
  result: string;
  material: string;
  /** The table has no row of something that the question names, so the result is no answer to it. */
  lacksName?: boolean;
}

/** Whether the query looked for a word of the request that the table lacks. */
const lacksNameOf = (request: string, result: string): boolean =>
  [...result.matchAll(ABSENT)].some(([, word = '']) => names(request, textOfLiteral(word)));

/** Who leaves out the late ones does not mean those that have no note too. */
async function run(
  steps: RoutineSteps,
  table: TablePlace,
  sql: string,
  columns: string[],
): Promise<{ sql: string; outcome: StepOutcome }> {
  const { outcome } = await steps.call(QUERY_TABLE, { ...table, sql });
  if (!plainResultText(outcome).includes(`\n[${EMPTY_LEFT_OUT}`)) return { sql, outcome };
  steps.calls.pop();
  const mended = keepingEmptyCells(quoteNames(sql, columns));
  return { sql: mended, outcome: (await steps.call(QUERY_TABLE, { ...table, sql: mended })).outcome };
}

/** Undefined if no query gave anything. `more` is added to the order. */
export async function queryFor(
  steps: RoutineSteps,
  table: TablePlace,
  { shown, hints, conditions, isShare }: Terms,
  more = '',
): Promise<Queried | undefined> {
  const material = [...steps.lastTurn(), `The first rows of the table "data":\n${shown}`];
  const order = [
    `Question: ${steps.request}\nWrite the SQLite query that answers it from all rows, with FROM data and the columns above.`,
    ...hints,
    more,
    'Reply as {"sql": ...}.',
  ].filter(Boolean);
  for (let tries = 1; tries <= MOST_QUERIES; tries++) {
    const { text } = await steps.ask(material, order.join(' '), { format: SQL });
    const written = String(Object(parseLoosely(text)).sql ?? '');
    const lacking = conditions.flatMap(({ marks }) => marks).filter((mark) => !written.includes(mark));
    // Only once, since a word of the question may be in a column by chance.
    if (lacking.length > 0 && tries === 1) {
      material.push(`This query was wrong, since it lacks ${lacking.join(' and ')}: ${written}`);
      continue;
    }
    const { sql, outcome } = await run(steps, table, written, sampleOf(shown).columns);
    const result = plainResultText(outcome);
    if (tries === 1 && BARE_FIGURES.test(result)) {
      material.push(`This query was wrong, since it gives many figures and not their SUM: ${sql}`);
      continue;
    }
    if (isShare && Number(loneFigureIn(result)) > 100) {
      material.push(`This query was wrong, since a share cannot be over 100: ${sql}`);
      continue;
    }
    const queried = { sql, result, material: `${sql}\ngave:\n${result}` };
    if (succeeded(outcome) && !foundNothing(result)) return queried;
    if (tries === MOST_QUERIES && lacksNameOf(steps.request, result)) return { ...queried, lacksName: true };
    material.push(`This query was wrong: ${sql}\n${result}`);
  }
  return undefined;
}

/** Says what is lacking, after any figures that the other rows gave. */
export function lackInWords({ result }: Queried): string {
  const notes = result
    .split('\n')
    .flatMap((line) => (line.startsWith(`[${NO_SUCH_WORD}`) ? line.slice(1, -1) : []));
  const hasFigures = rowsIn(result)
    .slice(1)
    .flat()
    .some((cell) => cell !== 'NULL' && cell !== '0');
  return [...notes, ...(hasFigures ? [`The query gave:\n\n${result.split('\n\n')[0]}`] : [])].join('\n\n');
}
