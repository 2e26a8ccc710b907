// A small model names one winner, whatever the query's result says of a tie.
import { TIED } from '../../../../documents/tables/ties';
import type { Queried } from './query';
import { rowsIn } from './sample';
import { names, wordsOf } from './wording';

const LEFT_OUT = new RegExp(String.raw`^\[${TIED} (.*)\]$`, 'm');
const SUPERLATIVE =
  /\b((?<!at )(most|least)|best|worst|top|(few|high|low|larg|small|bigg|cheap|long|short)est)\b/i;

/** Of a list of names that is ranked by their figures, those that share the first place. */
function firstPlaces({ sql, result }: Queried): string[][] {
  const [header = [], ...rows] = rowsIn(result);
  const order = wordsOf(/\border by (.*?)(?: (?:asc|desc|limit)\b|,|$)/is.exec(sql)?.[1] ?? '').join();
  const isRanked = header.length === 2 && ['2', wordsOf(header[1] ?? '').join()].includes(order);
  return isRanked ? rows.filter(([, figure]) => figure === rows[0]?.[1]) : [];
}

export function withTies(answer: string, request: string, queried: Queried | undefined): string {
  if (!queried || !SUPERLATIVE.test(request)) return answer;
  const isNamed = ([name = '']: string[]): boolean => names(answer, name);
  const first = firstPlaces(queried);
  const leftOut = LEFT_OUT.exec(queried.result)?.[1]?.split('; ') ?? [];
  const listed = [...(first.some(isNamed) ? first : []), ...leftOut.map((row) => row.split(' | '))]
    .filter((row) => !isNamed(row))
    .map(([name, ...rest]) => (rest.length > 0 ? `${name} (${rest.join(', ')})` : name));
  return listed.length > 0 ? `${answer}\n\nThere is a tie with ${listed.join(', ')}.` : answer;
}
