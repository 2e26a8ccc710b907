// What a question wants worked out over its rows. A small model adds up where it should count.
import { wordsOf } from '../../../../domain/words/plain-words';
import { type Condition, monthsIn } from './conditions';
import { type Sample, quoted } from './sample';
import { isSameWord, names } from './wording';

const COUNTED = /\b(?:how many|number of|count(?: the| all)?) (\p{L}+)|\bhow often\b/iu;
/** As in "the most expense claims", and not "the most expensive items" or "the most on meals". */
const MOST_OF =
  /(?<!\b(?:spen[dt]|sold|sells?|bought|buys?|claimed|earned|paid) (?:the )?)\b(?:most|fewest) (?:(?!(?:on|in|for|at|from|of|recent|popular|\p{L}+(?:ive|ble|ly|ful))\b)\p{L}+ )??(\p{L}+[^isu\W]s)\b/iu;
export const MONEY =
  /\b(spen[dt]|spending|costs?|revenues?|sales|money|income|earnings|profits?|expenses|amounts?|budget|value|dollars|euros|pounds)\b/i;
const AVERAGES = /\b(average|mean|typical\w*)\b/i;
const WANTS_ROWS = /\b(median|list|show|single|when)\b/i;
const COMPARES = /(?<!\b(?!and\b|so\b|me\b)\w+ )\bwho\b|\b(which|each|per|most|least|fewest|top)\b/i;
const DURATION = /\b(how (long|many days)|days|time)\b.*\b(takes?|took|between|until)\b/i;
const RATING = /\b(rating|stars|grade|age)\b/i;
const BY_MONTH = /\b((per|each|by|which|what) month|monthly)\b/i;
const HOLDS_DURATION = /\b(hours?|days?|minutes?|duration|time)\b/i;

export const figureIn = (request: string, { figures }: Sample): string | undefined =>
  figures.find((name) => wordsOf(name).some((word) => word.length > 2 && names(request, word)));

/** "How many orders" counts rows. "How many pumps" and "how many hours" add up a column. */
function countingIn(
  request: string,
  sample: Sample,
  conditions: Condition[],
): 'rows' | 'quantity' | undefined {
  const most = MOST_OF.exec(request)?.[1];
  const isOfThings =
    most && !MONEY.test(most) && !sample.words.has(sample.columns.find((one) => names(most, one)) ?? '');
  const counts = COUNTED.exec(request);
  if (!counts && !isOfThings) return undefined;
  const counted = (counts ? (counts[1] ?? '') : (most ?? '')).toLowerCase();
  const quantities = [...sample.figures, ...conditions.flatMap(({ marks }) => marks)].flatMap(wordsOf);
  return quantities.some((word) => word.length > 1 && isSameWord(word, counted)) ? 'quantity' : 'rows';
}

const compares = (request: string, { words }: Sample): boolean =>
  COMPARES.test(request) || [...words.keys()].some((column) => names(request, `by ${column}`));

function aggregateHints(request: string, sample: Sample, conditions: Condition[]): string[] {
  const [from, to, third] = sample.dates;
  const average = AVERAGES.test(request) ? ['For an average, use AVG.'] : [];
  const isOfDates = DURATION.test(request) && !sample.figures.some((name) => HOLDS_DURATION.test(name));
  if (from && to && !third && isOfDates)
    return [`The days between are julianday(${quoted(to)}) - julianday(${quoted(from)}).`, ...average];
  if (average.length > 0) return average;
  const counting = countingIn(request, sample, conditions);
  if (counting === 'rows')
    return ['To count rows, use COUNT(*). Use SUM only for a column that holds the quantity asked about.'];
  if (counting) return ['Use SUM of the column that holds the quantity.'];
  const spansRows = conditions.length > 0 || compares(request, sample);
  if (!spansRows || WANTS_ROWS.test(request)) return [];
  const ratings = sample.figures.filter((name) => RATING.test(name));
  const isOfOther = MONEY.test(request) || !ratings.includes(figureIn(request, sample) ?? ratings[0] ?? '');
  return [
    'For an amount over many rows, use SUM.',
    ...(isOfOther ? [] : ratings.map((name) => `For ${quoted(name)}, use AVG.`)),
  ];
}

export const comparisonHints = (request: string, sample: Sample): string[] =>
  compares(request, sample)
    ? ['To compare names, select the name and that figure, with GROUP BY and ORDER BY.']
    : [];

/** "The average price per month" wants one for each month. */
const isMonthlyMean = (request: string): boolean =>
  /\bon average\b.*\b(per|each|a) month\b|\b(per|each|a) month,? on average\b/i.test(request);

/** It would group by the day, or ask for a row that is in two months at once. */
function monthHints(request: string, { dates: [column, other] }: Sample, countsRows: boolean): string[] {
  if (!column || other) return [];
  const month = `strftime('%Y-%m', ${quoted(column)})`;
  const isByMonth = BY_MONTH.test(request);
  if (isMonthlyMean(request))
    return [
      `For the average of a month, divide ${countsRows ? 'COUNT(*)' : 'the SUM'} by COUNT(DISTINCT ${month}).`,
    ];
  const setsMonthsBeside =
    monthsIn(request).length > 1 && /\b(or|than|compare\w*|vs|versus)\b/i.test(request);
  return isByMonth || setsMonthsBeside
    ? [`Select ${month} AS month and the figure, with GROUP BY month.`]
    : [];
}

export function measureHints(request: string, sample: Sample, conditions: Condition[]): string[] {
  const countsRows = countingIn(request, sample, conditions) === 'rows';
  const ofMonths = monthHints(request, sample, countsRows);
  if (ofMonths.length > 0 && isMonthlyMean(request))
    return [...ofMonths, ...comparisonHints(request.replace(/\b(per|each) month\b/gi, ''), sample)];
  const grouping = ofMonths.length > 0 ? ofMonths : comparisonHints(request, sample);
  return [...aggregateHints(request, sample, conditions), ...grouping];
}
