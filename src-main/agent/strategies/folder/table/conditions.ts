// Which rows a question is about. A small model would put another word of the column into its query, or none.
import { textOfLiteral } from '../../../../documents/tables/sql-text';
import { wordsOf } from '../../../../domain/words/plain-words';
import { MONTHS } from '../../../citations/figures';
import { type Sample, quoted } from './sample';
import { names, placeIn } from './wording';

/** Directly before a value, these leave its rows out. */
const LEAVING_OUT = String.raw`(?:(?:leav(?:e|ing)|left|tak(?:e|ing)|filter(?:ing)?) out|exclud(?:e|ing)|ignor(?:e|ing)|omit(?:ting)?|except(?: for)?|without|other than|apart from|not counting|non|not(?: yet| been)?|\w*n t(?: yet| been)?)`;
const BEFORE_LEFT_OUT = new RegExp(String.raw`\b${LEAVING_OUT}(?: (?:the|an?|any|all|in|at|for|from|by))*$`);
/** With these, the rows of a value may be wanted, left out, or set beside others. */
const IN_DOUBT =
  /\b(not|no|except|without|apart from|excluding|outside|than|between|since|before|after|until)\b|n t\b/;
const BOTH_WAYS = /\bwith (and|or) without\b/i;
const YES_OR_NO = /^'(yes|no|y|n|true|false)'$/i;
/** As in "was donated" or "have a receipt". */
const BEFORE_A_STATE = /\b(is|are|was|were|been|has|have|had|with|without|not|\w*n t)( an?)?$/;
const BOUNDS = new Map(Object.entries({ before: '<', after: '>', since: '>=', until: '<=' }));
const MOST_WORDS_BEFORE = 8;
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

/** The words with a capital inside a sentence, apart from months and days. */
export const properNamesIn = (request: string): string[] =>
  (request.match(NAME_OF_SOMEBODY) ?? []).filter(
    (name) => !MONTHS.includes(name.toLowerCase()) && !name.endsWith('day'),
  );

/** "How many did I finish?" speaks of the value "Finished". */
function placeOfValue(request: string, value: string): number {
  const at = placeIn(request, value);
  const isOfDeed = at < 0 && /\bdid\b/i.test(request) && /^\p{L}{4,}ed$/u.test(value);
  const forms = [value.slice(0, -1), value.slice(0, -2)].map((form) => form.toLowerCase());
  return isOfDeed ? wordsOf(request).findIndex((word) => forms.includes(word)) : at;
}

/** A person may go by a part of their name, if no other value has that. */
function placesOf(request: string, column: string, { words }: Sample): [literal: string, at: number][] {
  const literals = words.get(column) ?? [];
  const whole = literals.map((one): [string, number] => [one, placeOfValue(request, textOfLiteral(one))]);
  const found = whole.filter(([, at]) => at >= 0);
  // A column of yes and no is named in the place of its value.
  const yes = literals.every((one) => YES_OR_NO.test(one)) && literals.find((one) => /^'[yt]/i.test(one));
  const at = placeIn(request, column);
  if (yes) return at > 0 && BEFORE_A_STATE.test(wordsOf(request).slice(0, at).join(' ')) ? [[yes, at]] : [];
  const byPart = properNamesIn(request).flatMap((name): [string, number][] => {
    const [only, other] = [...words.values()].flat().filter((one) => names(one, name));
    const isOwn = only && !other && literals.includes(only) && !/ \p{Ll}/u.test(only);
    return isOwn && !found.some(([one]) => one === only) ? [[only, placeIn(request, name)]] : [];
  });
  return [...found, ...byPart].sort((a, b) => a[1] - b[1]);
}

/** How many of the words before the one `at` say to leave it out. */
const negationBefore = (said: string[], at: number): number =>
  wordsOf(BEFORE_LEFT_OUT.exec(said.slice(Math.max(0, at - MOST_WORDS_BEFORE), at).join(' '))?.[0] ?? '')
    .length;

export const monthsIn = (request: string): string[] =>
  MONTHS.filter((one) =>
    (one === 'may' ? /\b(in|of|for) May\b/ : new RegExp(`\\b${one}\\b`, 'i')).test(request),
  );

function monthIn(request: string, { dates: [column, other] }: Sample): Condition[] {
  const [month, further] = monthsIn(request);
  const namesDay = /\b\d\d?(st|nd|rd|th)?\b/.test(request);
  if (!column || other || !month || further || namesDay) return [];
  const year = /\b(19|20)\d\d\b/.exec(request)?.[0];
  const value = `${year ? `${year}-` : ''}${String(MONTHS.indexOf(month) + 1).padStart(2, '0')}`;
  const at = placeIn(request, month);
  const leavesOut = negationBefore(wordsOf(request), at) > 0;
  const bound = BOUNDS.get(wordsOf(request)[at - 1] ?? '');
  // Without its year, such a month parts no dates.
  if (bound && !year) return [];
  const sql = `strftime('${year ? '%Y-' : ''}%m', ${quoted(column)}) ${bound ?? (leavesOut ? 'IS NOT' : '=')} '${value}'`;
  return [{ column, sql, marks: [], at, leavesOut }];
}

function conditionOn(column: string, places: [literal: string, at: number][], said: string[]): Condition {
  const marks = places.map(([literal]) => literal);
  const [at = 0, ...later] = places.map(([, place]) => place);
  // In "Without travel, what went on meals?", only the first is left out.
  const areOneList = later.every((place, before) => {
    const between = said.slice(places[before]![1] + wordsOf(marks[before]!).length, place);
    return between.every((word) => /^(and|or|nor|the)$/.test(word));
  });
  const isNegated = [at, ...later].some((place) => negationBefore(said, place) > 0);
  // An empty cell is none of them either.
  if (negationBefore(said, at) > 0 && areOneList)
    return {
      column,
      marks,
      at,
      leavesOut: true,
      sql: marks.map((mark) => `${quoted(column)} IS NOT ${mark}`).join(' AND '),
    };
  const test = marks.length > 1 ? `IN (${marks.join(', ')})` : `= ${marks[0]}`;
  return { column, marks, at, sql: `${quoted(column)} ${test}`, isInDoubt: isNegated };
}

export function conditionsIn(request: string, sample: Sample): Condition[] {
  const said = wordsOf(request);
  const ofWords = [...sample.words.keys()].flatMap((column) => {
    const places = placesOf(request, column, sample);
    return places.length > 0 ? conditionOn(column, places, said) : [];
  });
  const conditions = [...ofWords, ...monthIn(request, sample)];
  const isUnderstood = (place: number): boolean =>
    conditions.some(({ at, leavesOut }) => leavesOut && place < at && place >= at - negationBefore(said, at));
  const isInDoubt =
    BOTH_WAYS.test(request) || IN_DOUBT.test(said.filter((_, at) => !isUnderstood(at)).join(' '));
  return conditions.map((one) => ({ ...one, isInDoubt: one.isInDoubt || isInDoubt }));
}
