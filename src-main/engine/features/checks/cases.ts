// The cases of a check: one for each row of its table, or else the check itself.
import { basename, dirname, join } from 'node:path';
import { derivedId } from '../../../bus/ids';
import { ProblemError, fail, toProblem } from '../../../domain/problem';
import { type Fields, namesIn } from '../../../domain/prompt-fields';
import { clipped } from '../../../domain/words/figures';
import { type CaseName, type Check, type CheckEntry, MAX_CASES } from '../../../protocol/team/checks';
import { fillCase } from './fill-case';
import type { jobs } from './jobs';
import type { Parts } from './parts';

const TITLE_CHARS = 200;

export interface Case {
  name: CaseName;
  /** With the row's values in it. */
  check: Check;
  row?: Fields;
}

export const checkJobs = ({ threads }: Pick<Parts, 'threads'>) =>
  threads.shared<typeof jobs>('features/checks');

function checkIn({ check, problem }: CheckEntry): Check {
  if (check) return check;
  throw new ProblemError(problem ?? toProblem('The check cannot be read.'));
}

export async function readCases(parts: Pick<Parts, 'threads'>, path: string, input = '') {
  const table = await checkJobs(parts).ask('readCases', { path, wanted: namesIn(input).missing });
  if (table.isFolder) fail('bad_input', `${path} is a folder. Cases are a CSV, XLSX or JSONL file.`);
  if (table.rows.length > MAX_CASES)
    fail('too_large', `${basename(path)} has ${table.rows.length} rows, and a check may have ${MAX_CASES}.`);
  return table;
}

export async function casesOf(parts: Pick<Parts, 'threads'>, entry: CheckEntry): Promise<Case[]> {
  const check = checkIn(entry);
  const seen = new Map<string, number>();
  const caseOf = (filled: Check, row?: Fields, at?: number): Case => {
    const asked = derivedId(entry.id, filled.input, filled.inputs ?? null);
    seen.set(asked, (seen.get(asked) ?? 0) + 1);
    const name = {
      key: `${asked}.${seen.get(asked)}`,
      check_id: entry.id,
      title: row ? clipped(filled.input, TITLE_CHARS) : check.name,
      row: at,
      model_labelled: check.model_labelled,
    };
    return { name, check: filled, row };
  };
  if (!check.cases) return [caseOf(check)];
  const { rows, columns } = await readCases(parts, join(dirname(entry.path), check.cases), check.input);
  // A line of a JSONL file may leave a field out.
  const blank = Object.fromEntries(columns.map((column) => [column, '']));
  return rows.map((given, at) => {
    const row = { ...blank, ...given };
    return caseOf(fillCase(check, row, `Row ${at + 1} of ${check.cases}`), row, at + 1);
  });
}

export const fingerprintOf = (cases: Case[]): string => derivedId(cases.map(({ check }) => check));
