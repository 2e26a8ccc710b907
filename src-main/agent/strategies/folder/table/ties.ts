// A small model names one winner, whatever the query's result says of a tie.
import { cellsOfRow } from '../../../../documents/tables/markdown-row';
import { TIED } from '../../../../documents/tables/ties';
import { names } from './wording';

const LEFT_OUT = new RegExp(String.raw`^\[${TIED} (.*)\]$`, 'm');
const ROWS = /^\| --- \| --- \|((?:\n\|.*\|$)+)/m;
const SUPERLATIVE = /\b(most|least|best|worst|top|(few|high|low|larg|small|bigg|cheap|long|short)est)\b/i;

/** Of a list of names and figures, those that have the figure of the one name in the answer. */
function listedBeside(answer: string, result: string): string[][] {
  const lines = ROWS.exec(result)?.[1]?.trim().split('\n') ?? [];
  const rows = lines.map((line) => cellsOfRow(line).map((cell) => cell.trim()));
  const [winner, other] = rows.filter(([name = '']) => names(answer, name));
  const isFigure = /^-?[\d.]+$/.test(winner?.[1] ?? '');
  return isFigure && !other ? rows.filter(([, figure]) => figure === winner?.[1]) : [];
}

export function withTies(answer: string, result: string, request: string): string {
  const leftOut = LEFT_OUT.exec(result)?.[1]?.split('; ') ?? [];
  const tied = [
    ...(SUPERLATIVE.test(request) ? listedBeside(answer, result) : []),
    ...leftOut.map((row) => row.split(' | ')),
  ].filter(([name = '']) => !names(answer, name));
  const listed = tied.map(([name, ...rest]) => (rest.length > 0 ? `${name} (${rest.join(', ')})` : name));
  return tied.length > 0 ? `${answer}\n\nThere is a tie with ${listed.join(', ')}.` : answer;
}
