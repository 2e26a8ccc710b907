// Beside a query's result, a small model may still give a figure of its own, or that of the turn before.
import { figuresIn, statesFigure } from '../../../citations/figures';

const LONE_FIGURE = /^\| --- \|\n\| (-?[\d.]+) \|$(?!\n\|)/m;
export const YEAR = /^(19|20)\d\d$/;
const SCALES: [RegExp, number][] = [
  [/%|percent/i, 100],
  [/thousand/i, 1e-3],
  [/million/i, 1e-6],
  [/billion/i, 1e-9],
];

export const loneFigureIn = (result: string): string | undefined => LONE_FIGURE.exec(result)?.[1];

/** Whether the answer has only figures that it was `given`, and the result's, if that is a single one. */
export function keepsToResult(answer: string, result: string, given: string[]): boolean {
  const scales = SCALES.filter(([word]) => word.test(answer)).map(([, scale]) => scale);
  const inAnyScale = (text: string): string =>
    [text, ...figuresIn(text).flatMap((figure) => scales.map((scale) => Number(figure) * scale))].join('\n');
  const figures = answer
    .replace(/(?<=\b\d{1,3}) (?=\d{3}\b)/g, '')
    .split('\n')
    .flatMap(figuresIn)
    .filter((figure) => !YEAR.test(figure) || statesFigure(result)(figure));
  const lone = loneFigureIn(result)?.replace('-', '');
  const hasResult =
    lone === undefined ||
    figures.length === 0 ||
    figures.some(statesFigure(inAnyScale(lone))) ||
    statesFigure(answer)(lone);
  return hasResult && figures.every(statesFigure([inAnyScale(result), ...given].join('\n')));
}
