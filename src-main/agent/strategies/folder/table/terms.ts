// What a model is told of a question, beside the table's first rows.
import { type Condition, conditionsIn } from './conditions';
import {
  type EarlierTurn,
  changesRowsOnly,
  isOfOtherRows,
  keepsMeasure,
  pointsAtAnswer,
  speaksOfTime,
  withoutComparison,
} from './follow-up';
import { conditionsOfQuery } from './earlier-query';
import { comparisonHints, figureIn, measureHints } from './measure';
import { type Sample, WORD_LIST, columnOfList, sampleOf } from './sample';
import { OPEN_SHARE_HINT, asksForShareOfRows, partColumnsIn, shareAt, shareHint } from './share';
import { names } from './wording';

export interface Terms {
  conditions: Condition[];
  /** It names a column of numbers. */
  namesFigure: boolean;
  /** The first rows, without the words of columns that the conditions settle. */
  shown: string;
  hints: string[];
  /** Its result cannot pass 100. */
  isShare: boolean;
}

/** A share that has no formula leaves open what its conditions are for. */
function ownRows(request: string, sample: Sample): Condition[] {
  const own = conditionsIn(withoutComparison(request), sample);
  const isOpen = shareAt(request, sample) >= 0 && partColumnsIn(request, sample, own).length === 0;
  return isOpen ? own.map((one) => ({ ...one, isInDoubt: true })) : own;
}

/** Its own conditions, and then those of the turns that it goes on from, for the columns that it leaves open. */
function rowsOf(request: string, sample: Sample, [last, ...before]: EarlierTurn[]): Condition[] {
  const conditions = ownRows(request, sample);
  const points = pointsAtAnswer(request);
  const keepsRows = points || last?.answer === undefined || changesRowsOnly(request, sample);
  if (!last || !keepsRows || isOfOtherRows(request)) return conditions;
  const ofQuery = conditionsOfQuery(last.sql ?? '', sample);
  // The part of a share is in no WHERE.
  const ofWords = rowsOf(last.request, sample, before).filter(
    ({ column }) => !ofQuery.some((one) => one.column === column),
  );
  const answered = points ? conditionsIn(last.answer ?? '', { ...sample, dates: [] }) : [];
  const isSettled = (column: string): boolean =>
    conditions.some((own) => own.column === column) ||
    names(request, column) ||
    (sample.dates.includes(column) && speaksOfTime(request));
  // What the question itself picked is surer than the answer's words for it.
  conditions.push(...ofQuery.filter(({ column }) => !isSettled(column)));
  for (const one of [...ofWords, ...answered.filter(({ leavesOut }) => !leavesOut)])
    if (!one.isInDoubt && !isSettled(one.column)) conditions.push(one);
  return conditions;
}

function rowHints(conditions: Condition[]): string[] {
  const sure = conditions.flatMap(({ sql, isInDoubt }) => (isInDoubt ? [] : sql));
  const doubted = conditions.flatMap(({ sql, isInDoubt }) => (isInDoubt ? sql : []));
  return [
    ...(sure.length > 0 ? [`Use WHERE ${sure.join(' AND ')}.`] : []),
    ...(doubted.length > 0 ? [`It speaks of ${doubted.join(' and of ')}.`] : []),
  ];
}

/** `earlier` are the turns that the request goes on from, latest first. */
export function termsOf(request: string, look: string, earlier: EarlierTurn[] = []): Terms {
  const sample = sampleOf(look);
  const conditions = rowsOf(request, sample, earlier);
  const measured =
    [request, ...earlier.map((turn) => turn.request)].find((one) => !keepsMeasure(one)) ?? request;
  const partColumns = partColumnsIn(measured, sample, conditionsIn(measured, sample));
  const part = conditions.filter(({ column, isInDoubt }) => partColumns.includes(column) && !isInDoubt);
  const both = `${measured}\n${request}`;
  const whole = conditions.filter((one) => !part.includes(one));
  const formula =
    part.length > 0
      ? shareHint(measured, sample, part)
      : asksForShareOfRows(measured, sample) && OPEN_SHARE_HINT;
  // Shown a column's words, it puts them all into a share's query.
  const isSettled = (name: string): boolean =>
    part.length > 0 || conditions.some(({ column }) => column === columnOfList(name));
  return {
    conditions,
    namesFigure: figureIn(request, sample) !== undefined,
    shown: look
      .replace(WORD_LIST, (line, name: string) => (isSettled(name) ? '' : line))
      .replace(/\n+/g, '\n')
      .trim(),
    hints: [
      ...rowHints(whole),
      ...(formula ? [formula, ...comparisonHints(both, sample)] : measureHints(both, sample, conditions)),
    ],
    isShare: Boolean(formula),
  };
}
