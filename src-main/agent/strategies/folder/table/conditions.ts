// Which rows a question is about. A small model would put another word of the column into its query, or none.
import { MONTHS } from '../../../citations/figures';
import { type Sample, quoted, textOf } from './sample';
import { names, placeIn, wordsOf } from './wording';

/** Directly before a value, these leave its rows out. */
const LEAVING_OUT = String.raw`(?:(?:leav(?:e|ing)|left|tak(?:e|ing)|filter(?:ing)?) out|exclud(?:e|ing)|ignor(?:e|ing)|omit(?:ting)?|except(?: for)?|without|other than|apart from|not counting|non|not(?: yet| been)?|n t(?: yet| been)?)`;
const BEFORE_LEFT_OUT = new RegExp(
  String.raw`(?:\b|(?=n t))${LEAVING_OUT}(?: (?:the|any|all|in|at|for|from|by))*$`,
);
/** With these, the rows of a value may be wanted, left out, or set beside others. */
const IN_DOUBT =
  /\b(not|no|except|without|apart from|excluding|outside|than|between|since|before|after|until)\b|n t\b/;
const NAME_OF_SOMEBODY = /(?<=[\p{L}\p{N},] )\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)*/gu;

export interface Condition {
  column: string;
  sql: string;
  /** What any right query has in it. */
  marks: string[];
  /** The number of the word at which the question has it. */
  at: number;
  leavesOut?: boolean;
  /** The question may not mean it as a filter. */
  isInDoubt?: boolean;
}

/** A person may go by a part of their name, if no other has that. */
function placesOf(request: string, literals: string[]): [literal: string, at: number][] {
  const whole = literals.map((one): [string, number] => [one, placeIn(request, textOf(one))]);
  const found = whole.filter(([, at]) => at >= 0);
  const byPart = (request.match(NAME_OF_SOMEBODY) ?? []).flatMap((name): [string, number][] => {
    const [only, other] = literals.filter((one) => textOf(one).startsWith(`${name} `));
    const isNew = only && !other && !found.some(([one]) => names(textOf(one), name));
    return isNew && !MONTHS.includes(name.toLowerCase()) ? [[only, placeIn(request, name)]] : [];
  });
  return [...found, ...byPart];
}

function monthIn(request: string, { dates: [column, other] }: Sample): Condition[] {
  const [month, further] = MONTHS.filter((one) =>
    (one === 'may' ? /\b(in|of|for) May\b/ : new RegExp(`\\b${one}\\b`, 'i')).test(request),
  );
  const namesDay = /\b\d\d?(st|nd|rd|th)?\b/.test(request);
  if (!column || other || !month || further || namesDay) return [];
  const year = /\b(19|20)\d\d\b/.exec(request)?.[0];
  const value = `${year ? `${year}-` : ''}${String(MONTHS.indexOf(month) + 1).padStart(2, '0')}`;
  const at = placeIn(request, month);
  const leavesOut = BEFORE_LEFT_OUT.test(wordsOf(request).slice(0, at).join(' '));
  const sql = `strftime('${year ? '%Y-' : ''}%m', ${quoted(column)}) ${leavesOut ? 'IS NOT' : '='} '${value}'`;
  return [{ column, sql, marks: [], at, leavesOut }];
}

export function conditionsIn(request: string, sample: Sample): Condition[] {
  const said = wordsOf(request);
  const before = (at: number): string => said.slice(0, at).join(' ');
  const ofWords = [...sample.words].flatMap(([column, literals]): Condition[] => {
    const places = placesOf(request, literals);
    if (places.length === 0) return [];
    const marks = places.map(([literal]) => literal);
    const at = Math.min(...places.map(([, place]) => place));
    const leavesOut = BEFORE_LEFT_OUT.test(before(at));
    // An empty cell is none of them either.
    const sql = leavesOut
      ? marks.map((mark) => `${quoted(column)} IS NOT ${mark}`).join(' AND ')
      : `${quoted(column)} ${marks.length > 1 ? `IN (${marks.join(', ')})` : `= ${marks[0]}`}`;
    return [{ column, sql, marks, at, leavesOut }];
  });
  const conditions = [...ofWords, ...monthIn(request, sample)];
  // The words that leave rows out have been understood, and raise no doubt.
  const rest = conditions
    .filter(({ leavesOut }) => leavesOut)
    .reduce(
      (text, { at }) =>
        text.replace(
          before(at),
          before(at).replace(BEFORE_LEFT_OUT, (found) => '_'.repeat(found.length)),
        ),
      said.join(' '),
    );
  return conditions.map((one) => ({ ...one, isInDoubt: IN_DOUBT.test(rest) }));
}
