// Which rows a question is about, with those of the turns that it goes on from.
import { wordsOf } from '../../../../domain/words/plain-words';
import { MONTHS } from '../../../citations/figures';
import { type Condition, conditionsIn } from './conditions';
import { conditionsOfQuery } from './earlier-query';
import {
  type EarlierTurn,
  changesRowsOnly,
  isOfOtherRows,
  pointsAtAnswer,
  speaksOfTime,
  withoutComparison,
} from './follow-up';
import type { Sample } from './sample';
import { partColumnsIn, shareAt } from './share';
import { isSameWord, names } from './wording';

const YEARS = /\b(?:19|20)\d\d\b/g;

/** Whether the request has something of its own to say of the column, so that an earlier condition on it may not hold. */
function speaksOf(request: string, column: string, { words, dates }: Sample): boolean {
  const said = wordsOf(request);
  if (dates.includes(column)) return speaksOfTime(request) || said.some((word) => MONTHS.includes(word));
  const values = words
    .get(column)
    ?.flatMap(wordsOf)
    .filter((word) => word.length > 2);
  if (!values) return names(request, column) && /\d|\b(any|all)\b/i.test(request);
  return names(request, column) || said.some((word) => values.some((value) => isSameWord(value, word)));
}

function inherited(
  request: string,
  sample: Sample,
  [last, ...before]: [EarlierTurn, ...EarlierTurn[]],
): Condition[] {
  const ofQuery = conditionsOfQuery(last.sql ?? '', sample);
  const answered = pointsAtAnswer(request) ? conditionsIn(last.answer ?? '', { ...sample, dates: [] }) : [];
  // The part of a share is in no WHERE. What a question picked is surer than its answer's words for that.
  const ofWords = [
    ...rowsOf(last.request, sample, before),
    ...answered.filter(({ leavesOut }) => !leavesOut),
  ];
  const all = [...ofQuery];
  for (const one of ofWords)
    if (!one.isInDoubt && !all.some(({ column }) => column === one.column)) all.push(one);
  return all.filter(({ column }) => !speaksOf(request, column, sample));
}

/** `earlier` are the turns that the request goes on from, latest first. */
export function rowsOf(request: string, sample: Sample, earlier: EarlierTurn[]): Condition[] {
  const [last, ...before] = earlier;
  const goesOn = pointsAtAnswer(request) || last?.answer === undefined || changesRowsOnly(request, sample);
  const keepsRows = last && goesOn && !isOfOtherRows(request);
  // "And in April?" is of the same year.
  const [year, further] = new Set(
    keepsRows && !request.match(YEARS) ? `${last.request} ${last.sql}`.match(YEARS) : [],
  );
  const own = conditionsIn(`${withoutComparison(request)} ${further ? '' : (year ?? '')}`, sample);
  const kept = keepsRows ? inherited(request, sample, [last, ...before]) : [];
  const all = [...own, ...kept.filter(({ column }) => !own.some((one) => one.column === column))];
  // A share whose part is not known leaves open what each condition is for.
  const isOpen = shareAt(request, sample) >= 0 && partColumnsIn(request, sample, own).length === 0;
  return isOpen ? all.map((one) => ({ ...one, isInDoubt: true })) : all;
}
