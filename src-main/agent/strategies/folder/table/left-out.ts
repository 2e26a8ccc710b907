// Rows that a small model's answer leaves out. It names one winner of a tie, and stops before a list's end.
import { TIED } from '../../../../documents/tables/ties';
import { wordsOf } from '../../../../domain/words/plain-words';
import type { Queried } from './query';
import { rowsIn } from './sample';
import { names } from './wording';

const LEFT_OUT = new RegExp(String.raw`^\[${TIED} (.*)\]$`, 'm');
const ASKS_FOR_LIST = /^\W*(please )?(list|name)\b/i;
export const SUPERLATIVE =
  /\b((?<!at )(most|least)|best|worst|top|(few|high|low|larg|small|bigg|cheap|long|short)est)\b/i;

/** Of a list of names that is ranked by their figures, those that share the first place. */
function firstPlaces({ sql, result }: Queried): string[][] {
  const [header = [], ...rows] = rowsIn(result);
  const order = wordsOf(/\border by (.*?)(?: (?:asc|desc|limit)\b|,|$)/is.exec(sql)?.[1] ?? '').join();
  const isRanked = header.length === 2 && ['2', wordsOf(header[1] ?? '').join()].includes(order);
  return isRanked ? rows.filter(([, figure]) => figure === rows[0]?.[1]) : [];
}

function withTies(answer: string, queried: Queried): string {
  const isNamed = ([name = '']: string[]): boolean => names(answer, name);
  const first = firstPlaces(queried);
  const leftOut = LEFT_OUT.exec(queried.result)?.[1]?.split('; ') ?? [];
  const listed = [...(first.some(isNamed) ? first : []), ...leftOut.map((row) => row.split(' | '))]
    .filter((row) => !isNamed(row))
    .map(([name, ...rest]) => (rest.length > 0 ? `${name} (${rest.join(', ')})` : name));
  return listed.length > 0 ? `${answer}\n\nThere is a tie with ${listed.join(', ')}.` : answer;
}

function withWholeList(answer: string, { result }: Queried): string {
  const all = [
    ...new Set(
      rowsIn(result)
        .slice(1)
        .map(([name = '']) => name),
    ),
  ];
  const left = all.filter((name) => name !== 'NULL' && !names(answer, name));
  // With none of them, it goes by another column.
  return left.length > 0 && all.some((name) => names(answer, name))
    ? `${answer}\n\nThe query also gave ${left.join(', ')}.`
    : answer;
}

export function withRowsLeftOut(answer: string, request: string, queried: Queried | undefined): string {
  if (!queried) return answer;
  if (SUPERLATIVE.test(request)) return withTies(answer, queried);
  return ASKS_FOR_LIST.test(request) ? withWholeList(answer, queried) : answer;
}
