// How a question leans on the one before it.
import { figuresIn } from '../../../citations/figures';

export interface EarlierTurn {
  request: string;
  answer: string;
}

const SMALL_WORDS = String.raw`(?:and|so|ok|now|what|s|is|are|was|were|about|how|me|show|give|list|tell|please)`;
/** A pronoun that nothing earlier in its own sentence can stand for. */
const POINTS_AT_ANSWER = new RegExp(
  [
    String.raw`^\W*(?:${SMALL_WORDS}\W+)*(?:their|his|her|its)\b`,
    String.raw`^[^,]*?\b(?:did|do|does|have|has|had|are|were|is|was) (?:they|he|she)\b`,
    String.raw`\b(?:of|among|for) (?:those|these|them|their|his|her)\b(?! (?:who|that|which|with))`,
    String.raw`\b(?:that|this) one\b`,
    String.raw`\b(?:break|split) (?:it|that|this|those|them)\b`,
  ].join('|'),
  'i',
);
const SETS_BESIDE = /^\W*(?:and )?(?:is|was|are|were) (?:that|it|this|those) (\w+) than\b/i;
const GOES_ON =
  /^\W*(?:and|(?:what|how) about|what if|same|only|just|now (?:only|just|without)|without|excluding)\b/i;
const OWN_MEASURE =
  /\b(how (many|much|long|often)|which|who|what(?! (about|if))|average|total|sum|list|most|least)\b/i;
const USES_ANSWER = /\b(that|it|this|both|together|difference|compared?|than|why|more|less)\b/i;
const OF_ALL_ROWS = /\b(overall|in all|altogether|all time|of all|whole|entire|ever|everyone|everybody)\b/i;

/** It is about the rows that the last answer named. */
export const pointsAtAnswer = (request: string): boolean => POINTS_AT_ANSWER.test(request);

export const goesOn = (request: string): boolean =>
  pointsAtAnswer(request) || GOES_ON.test(request) || SETS_BESIDE.test(request);

export const isOfAllRows = (request: string): boolean => OF_ALL_ROWS.test(request);

/** It wants the same worked out, for other rows. */
export const keepsMeasure = (request: string): boolean =>
  (GOES_ON.test(request) || SETS_BESIDE.test(request)) && !OWN_MEASURE.test(request);

/** The last answer's figure is no part of this one's. */
export const replacesAnswer = (request: string): boolean =>
  keepsMeasure(request) && !USES_ANSWER.test(request);

/** The figure to compare with is there already, so only the other is wanted. */
export const withoutComparison = (request: string): string => request.replace(SETS_BESIDE, 'And');

/** Asked "Is that more than…?", a small model says yes. Empty unless there is one figure on each side. */
export function verdictOn(request: string, last: EarlierTurn | undefined, other: string | undefined): string {
  const word = SETS_BESIDE.exec(request)?.[1] ?? '';
  const way = /^(more|higher|larger|bigger|greater|longer)$/i.test(word)
    ? 1
    : /^(less|fewer|lower|smaller|shorter)$/i.test(word)
      ? -1
      : 0;
  const given = figuresIn(last?.request ?? '');
  const [own, further] = new Set(figuresIn(last?.answer ?? '').filter((one) => !given.includes(one)));
  const order = Math.sign(Number(own?.replaceAll(',', '')) - Number(other));
  if (way === 0 || further || Number.isNaN(order) || /-\W?\d/.test(last?.answer ?? '')) return '';
  const relation = ['less than', 'the same as', 'more than'][order + 1];
  return `${own} is ${relation} ${other}, so begin with "${order === way ? 'Yes' : 'No'}".`;
}
