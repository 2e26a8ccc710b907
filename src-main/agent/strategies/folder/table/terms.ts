// What a model is told of a question, beside the table's first rows.
import { type Condition, conditionsIn } from './conditions';
import { type EarlierTurn, isOfAllRows, keepsMeasure, pointsAtAnswer, withoutComparison } from './follow-up';
import { asksForShare, measureHints, namesFigure, shareHint } from './measure';
import { type Sample, WORD_LIST, columnOfList, sampleOf } from './sample';
import { names, wordsOf } from './wording';

export interface Terms {
  conditions: Condition[];
  /** It names a column of numbers. */
  namesFigure: boolean;
  /** The first rows, without the words of columns that the conditions settle. */
  shown: string;
  hints: string[];
}

/** Its own conditions, and then those of the turns that it goes on from, for the columns that it leaves open. */
function rowsOf(request: string, sample: Sample, [last, ...before]: EarlierTurn[]): Condition[] {
  const conditions = conditionsIn(withoutComparison(request), sample);
  if (!last || isOfAllRows(request)) return conditions;
  const answered = pointsAtAnswer(request) ? conditionsIn(last.answer, { ...sample, dates: [] }) : [];
  const asked = rowsOf(last.request, sample, before).filter(({ isInDoubt }) => !isInDoubt);
  // What the question itself picked is surer than the answer's words for it.
  for (const one of [...asked, ...answered.filter(({ leavesOut }) => !leavesOut)])
    if (!conditions.some(({ column }) => column === one.column) && !names(request, one.column))
      conditions.push({ ...one, isInDoubt: false });
  return conditions;
}

/** The columns that pick the part of a share: the last that its question names, and those joined to it by "and". */
function partColumnsIn(request: string, sample: Sample): string[] {
  const own = conditionsIn(request, sample).sort((a, b) => a.at - b.at);
  const picking = own.filter(({ marks, leavesOut }) => marks.length > 0 && !leavesOut);
  const named = picking.length > 0 ? picking : own;
  const isJoined = (at: number): boolean => wordsOf(request).slice(at, named.at(-1)?.at).includes('and');
  return named.filter((one) => one === named.at(-1) || isJoined(one.at)).map(({ column }) => column);
}

/** `earlier` are the turns that the request goes on from, latest first. */
export function termsOf(request: string, look: string, earlier: EarlierTurn[] = []): Terms {
  const sample = sampleOf(look);
  const conditions = rowsOf(request, sample, earlier);
  const measured =
    [request, ...earlier.map((turn) => turn.request)].find((one) => !keepsMeasure(one)) ?? request;
  const partColumns = asksForShare(measured, sample) ? partColumnsIn(measured, sample) : [];
  const part = conditions.filter(({ column, isInDoubt }) => partColumns.includes(column) && !isInDoubt);
  const sqlOf = (isInDoubt: boolean): string[] =>
    conditions.flatMap((one) => (!part.includes(one) && Boolean(one.isInDoubt) === isInDoubt ? one.sql : []));
  const [sure, doubted] = [sqlOf(false), sqlOf(true)];
  // Shown a column's words, it puts them all into a share's query.
  const isSettled = (name: string): boolean =>
    part.length > 0 || conditions.some(({ column }) => column === columnOfList(name));
  return {
    conditions,
    namesFigure: namesFigure(request, sample),
    shown: look
      .replace(WORD_LIST, (line, name: string) => (isSettled(name) ? '' : line))
      .replace(/\n+/g, '\n')
      .trim(),
    hints: [
      ...(sure.length > 0 ? [`Use WHERE ${sure.join(' AND ')}.`] : []),
      ...(doubted.length > 0 ? [`It speaks of ${doubted.join(' and of ')}.`] : []),
      ...(part.length > 0
        ? [shareHint(measured, sample, part)]
        : measureHints(`${measured}\n${request}`, sample, conditions)),
      ...(part.length > 0 && sure.length + doubted.length === 0 ? ['Use no WHERE.'] : []),
    ],
  };
}
