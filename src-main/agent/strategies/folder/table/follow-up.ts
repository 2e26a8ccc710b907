// How a question leans on the one before it.
import { wordsOf } from '../../../../domain/words/plain-words';
import { MONTHS, figuresIn } from '../../../citations/figures';
import { YEAR } from './figure-check';
import type { Sample } from './sample';
import { isSameWord } from './wording';

export interface EarlierTurn {
  request: string;
  /** An earlier question of the same message has none yet. */
  answer?: string;
  /** The query behind the answer. */
  sql?: string;
}

const SMALL_WORDS = String.raw`(?:and|so|ok|now|what|s|is|are|was|were|about|how|me|show|give|list|tell|please)`;
/** A pronoun that nothing earlier in its own sentence can stand for. */
const POINTS_AT_ANSWER = new RegExp(
  [
    String.raw`^\W*(?:${SMALL_WORDS}\W+)*(?:their|his|her|its)\b`,
    String.raw`^[^,]*?\b(?:did|do|does|have|has|had|are|were|is|was) (?:they|he|she)\b`,
    String.raw`\b(?:of|among|for) (?:those|these|them|their|his|her)\b(?! (?:who|that|which|with))`,
    String.raw`\b(?:much|many|share|part|percent\w*) of (?:that|it)\b`,
    String.raw`\b(?:that|this) one\b`,
    String.raw`\b(?:break|split) (?:it|that|this|those|them)\b`,
  ].join('|'),
  'i',
);
const SETS_BESIDE = /^\W*(?:and )?(?:is|was|are|were) (?:that|it|this|those) (\w+) than\b/i;
const GOES_ON =
  /^\W*(?:and|(?:what|how) about|what if|same|only|just|now (?:only|just|without)|without|excluding)\b/i;
const OWN_MEASURE =
  /\b(how (many|much|long|often)|which|who|what(?! (about|if))|average|total|sum|list|most|least|count|number|amount|max\w*|min(imum)?|median|share|percent\w*|\w{3,}est)\b/i;
const PICKS_FROM_ANSWER = /\bwhich of (those|these|them)( \w+)? (is|was) (the )?(high|low)est\W*$/i;
const USES_ANSWER = /\b(that|it|this|both|together|difference|compared?|than|why|more|less)\b/i;
const OF_OTHER_ROWS =
  /\b(overall|in all|altogether|all time|of all|whole|entire|ever|every(one|body)|others|rest|including)\b/i;
const TIME = /\b(day|week|month|quarter|year|q[1-4]|\d+(st|nd|rd|th)?|when|yesterday|today)\b/i;
const MEASURE = /^(most|least|fewest|highest|lowest|average|total|maximum|minimum|median|count)$/;
const FILLER =
  /^(and|or|now|what|how|about|if|you|we|i|in|for|at|on|from|with|by|the|ones?|only|just|same|s|without|leav(e|ing)|out|exclud(e|ing)|ignor(e|ing)|(19|20)\d\d)$/;

/** It is about the rows that the last answer named. */
export const pointsAtAnswer = (request: string): boolean => POINTS_AT_ANSWER.test(request);

export const goesOn = (request: string): boolean =>
  pointsAtAnswer(request) || GOES_ON.test(request) || SETS_BESIDE.test(request);

export const isOfOtherRows = (request: string): boolean => OF_OTHER_ROWS.test(request);
export const speaksOfTime = (request: string): boolean =>
  TIME.test(request.replace(/\b(by|per|each) \w+/gi, ''));

/** Whether all that it says is the table's own words, a month or a measure, as in "And for Lena?". Any other may undo a condition. */
export function changesRowsOnly(request: string, { columns, words, dates }: Sample): boolean {
  const known = [...columns, ...[...words.values()].flat(), ...(dates.length === 1 ? MONTHS : [])].flatMap(
    wordsOf,
  );
  const said = wordsOf(withoutComparison(request)).filter((word) => !FILLER.test(word));
  return (
    said.length > 0 && said.every((word) => MEASURE.test(word) || known.some((one) => isSameWord(one, word)))
  );
}

/** It wants the same worked out, for other rows. */
export const keepsMeasure = (request: string): boolean =>
  ((GOES_ON.test(request) || SETS_BESIDE.test(request)) && !OWN_MEASURE.test(request)) ||
  PICKS_FROM_ANSWER.test(request);

/** The last answer's figure is no part of this one's. */
export const replacesAnswer = (request: string): boolean =>
  keepsMeasure(request) && !USES_ANSWER.test(request);

/** The figure to compare with is there already, so only the other is wanted. */
export const withoutComparison = (request: string): string => request.replace(SETS_BESIDE, 'And');

const WAYS = {
  more: /^(more|higher|larger|bigger|greater|longer)$/i,
  less: /^(less|fewer|lower|smaller|shorter)$/i,
};

/** Asked "Is that more than…?", a small model says yes. Empty unless there is one figure on each side. */
export function verdictOn(request: string, last: EarlierTurn | undefined, other: string | undefined): string {
  const word = SETS_BESIDE.exec(request)?.[1] ?? '';
  const way = Number(WAYS.more.test(word)) - Number(WAYS.less.test(word));
  const amountsIn = (text = ''): string[] => figuresIn(text).filter((one) => !YEAR.test(one));
  const [own, further] = new Set(
    amountsIn(last?.answer).filter((one) => !amountsIn(last?.request).includes(one)),
  );
  const order = Math.sign(Number(own?.replaceAll(',', '')) - Number(other));
  const isPlain = !further && amountsIn(request).length === 0 && !/-\W?\d/.test(last?.answer ?? '');
  // The same figure twice more likely comes of the same query.
  if (way === 0 || !order || !isPlain) return '';
  return `${own} is ${order > 0 ? 'more' : 'less'} than ${other}, so begin with "${order === way ? 'Yes' : 'No'}".`;
}
