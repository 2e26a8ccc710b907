// More cases like those that a team has, written by a model for the user to review.
import { asText } from '../../../domain/messages';
import { fail } from '../../../domain/problem';
import { namesIn } from '../../../domain/prompt-fields';
import { clipped } from '../../../domain/words/figures';
import type { Output } from '../../../protocol/api';
import { CHECK_VERSION, type Check } from '../../../protocol/team/checks';
import type { Team } from '../../../protocol/team/team';
import type { Case } from '../checks/cases';
import { type Caller, fill } from '../describe/model-calls';
import { form, text } from '../describe/forms';

const SYSTEM = 'You write test cases for a team of AI agents.';
const SHOWN = 5;
const CELL_CHARS = 600;
const TEMPERATURES = [0.9, 0.9];
const TRIES_PER_CASE = 2;

type Row = Record<string, string>;

/** The form of the largest table. Without one, a request and a rubric. */
function patternOf(checks: Check[], cases: Case[]): { check: Check; rows: Row[] } {
  const rowsOf = ({ cases: file }: Check) =>
    cases.flatMap(({ check, row }) => (row && check.cases === file ? [row] : []));
  const [table] = checks
    .filter((check) => rowsOf(check).length > 0)
    .sort((a, b) => rowsOf(b).length - rowsOf(a).length);
  if (table) {
    const texts = JSON.stringify([table.input, table.inputs, table.expect]);
    const used = Object.keys(rowsOf(table)[0]!).filter(
      (column) => namesIn(texts, { [column]: '' }).found.length > 0,
    );
    const rows = rowsOf(table).map((row) =>
      Object.fromEntries(used.map((column) => [column, asText(row[column] ?? '')])),
    );
    return { check: table, rows };
  }
  const rows = cases.map(({ check: { input, expect } }) => ({
    request: input,
    right_answer: expect.judge ?? expect.contains?.join(', ') ?? '',
  }));
  const expect = { judge: 'The answer agrees with this: {right_answer}' };
  return { check: { version: CHECK_VERSION, name: 'Cases', input: '{request}', expect }, rows };
}

export async function draftCases(
  writer: Caller,
  team: Team,
  checks: Check[],
  cases: Case[],
  count: number,
): Promise<Output<'improve.draft'>> {
  const { check, rows: known } = patternOf(checks, cases);
  const columns = Object.keys(known[0] ?? { request: '', right_answer: '' });
  const fields = Object.fromEntries(columns.map((column) => [column, text(CELL_CHARS)]));
  const about = team.agents.map(
    ({ id, description, instructions }) => `- ${id}: ${clipped(description || instructions || '')}`,
  );
  const keyOf = (row: Row): string => JSON.stringify(Object.values(row)).toLowerCase();
  const taken = new Set(known.map(keyOf));
  const rows: Row[] = [];
  for (let tries = 0; rows.length < count && tries < count * TRIES_PER_CASE; tries++) {
    const shown = [...known.slice(0, SHOWN), ...rows.slice(-SHOWN)].map((row) => JSON.stringify(row));
    const question = [`The team "${team.name}":`, ...about, 'Its cases so far:', ...shown];
    const order = `Write one new case, on another subject, with the right values. Reply in JSON, with the fields ${columns.join(', ')}.`;
    const asked = form([SYSTEM], [], [...question, order].join('\n'), fields);
    const { value } = await fill<Row>(writer, asked, TEMPERATURES);
    if (taken.size < taken.add(keyOf(value)).size) rows.push(value);
  }
  if (rows.length === 0) fail('model_failed', 'The model only repeated the cases that there are.');
  const { cases: _file, ...rest } = check;
  const name = `${clipped(check.name, 150)} (model-labelled)`;
  return { check: { ...rest, name, model_labelled: true }, rows, model: writer.capabilities.name };
}
