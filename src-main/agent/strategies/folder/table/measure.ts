// What a question wants worked out over its rows. A small model adds up where it should count, and cannot form a share.
import type { Condition } from './conditions';
import { type Sample, quoted } from './sample';
import { isSameWord, names, wordsOf } from './wording';

const COUNTED = /\b(?:how many|number of|count(?: the| all)?) (\p{L}+)|\bhow often\b/iu;
/** As in "the most expense claims", and not "the most expensive items" or "the most on meals". */
const MOST_OF =
  /\b(?:most|fewest) (?:(?!(?:on|in|for|at|from|of|recent|popular|\p{L}+(?:ive|ble|ly|ful))\b)\p{L}+ )??(\p{L}+[^su\W]s)\b/iu;
const MONEY =
  /\b(spen[dt]|spending|costs?|revenues?|sales|money|income|earnings|profits?|expenses|amounts?|budget|value|dollars|euros|pounds)\b/i;
const AVERAGES = /\b(average|mean|typical\w*)\b/i;
const WANTS_ROWS = /\b(median|list|show|single|when)\b/i;
const COMPARES = /\b(which|who|each|per|most|least|fewest|top)\b/i;
const SHARE = /\b(share|percent(?:age)?|proportion|fraction)\b|\bwhat ?%/i;
const DURATION = /\bhow (long|many days)\b|\b(days|time) (to|until|between|from)\b/i;

const figureIn = (request: string, { figures }: Sample): string | undefined =>
  figures.find((name) => wordsOf(name).some((word) => word.length > 2 && names(request, word)));

export const namesFigure = (request: string, sample: Sample): boolean =>
  figureIn(request, sample) !== undefined;

export function asksForShare(request: string, { columns }: Sample): boolean {
  const word = SHARE.exec(request)?.[0];
  return word !== undefined && !columns.some((name) => name.includes('%') || names(name, word));
}

/** `part` picks the rows whose share is wanted. */
export function shareHint(request: string, sample: Sample, part: Condition[]): string {
  const test = part.map(({ sql }) => sql).join(' AND ');
  const [only, other] = sample.figures;
  const column = figureIn(request, sample) ?? (other ? undefined : only);
  if (!MONEY.test(request) && !namesFigure(request, sample))
    return `Select ROUND(100.0 * SUM(${test}) / COUNT(*), 1) AS percent.`;
  const amount = column ? quoted(column) : '<the column of the amount>';
  return `Select ROUND(100.0 * SUM(CASE WHEN ${test} THEN ${amount} ELSE 0 END) / SUM(${amount}), 1) AS percent.`;
}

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
  return quantities.some((word) => word.length > 2 && isSameWord(word, counted)) ? 'quantity' : 'rows';
}

function aggregateHint(
  request: string,
  sample: Sample,
  conditions: Condition[],
  spansRows: boolean,
): string[] {
  const [from, to, third] = sample.dates;
  const average = AVERAGES.test(request) ? ['For an average, use AVG.'] : [];
  if (from && to && !third && DURATION.test(request) && !namesFigure(request, sample))
    return [`The days between are julianday(${quoted(to)}) - julianday(${quoted(from)}).`, ...average];
  if (average.length > 0) return average;
  const counting = countingIn(request, sample, conditions);
  if (counting === 'rows')
    return ['To count rows, use COUNT(*). Use SUM only for a column that holds the quantity asked about.'];
  if (counting) return ['Use SUM of the column that holds the quantity.'];
  return spansRows && !WANTS_ROWS.test(request) ? ['For an amount over many rows, use SUM.'] : [];
}

export function measureHints(request: string, sample: Sample, conditions: Condition[]): string[] {
  const isBrokenDown = [...sample.words.keys()].some((column) => names(request, `by ${column}`));
  const compares = isBrokenDown || COMPARES.test(request);
  return [
    ...aggregateHint(request, sample, conditions, compares || conditions.length > 0),
    ...(compares ? ['To compare names, select the name and that figure, with GROUP BY and ORDER BY.'] : []),
  ];
}
