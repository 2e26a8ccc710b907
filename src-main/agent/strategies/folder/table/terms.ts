// What a model is told of a question, beside the table's first rows.
import { type Condition, conditionsIn } from './conditions';
import { type EarlierTurn, keepsMeasure } from './follow-up';
import { comparisonHints, figureIn, measureHints } from './measure';
import { rowsOf } from './rows';
import { WORD_LIST, columnOfList, sampleOf } from './sample';
import { asksForShare, partColumnsIn, shareHint } from './share';

const LOWER_END = /(?<!\bat )\b(least|fewest|lowest|smallest)\b/i;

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
  const formula = asksForShare(measured, sample) ? shareHint(measured, sample, part) : undefined;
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
      // It would order the rows as it did for the turn before.
      ...(earlier.length > 0 && LOWER_END.test(request)
        ? ['The smallest is wanted: ORDER BY that figure ASC.']
        : []),
    ],
    isShare: formula !== undefined,
  };
}
