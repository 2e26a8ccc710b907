// Beside a query's result, a small model may still give a figure of its own, or that of the turn before.
import { figuresIn, statesFigure } from '../../citations/figures';

const LONE_FIGURE = /^\| --- \|\n\| (-?[\d.]+) \|$(?!\n\|)/m;

/** Whether the answer has only figures that it was `given`, and the result's, if that is a single one. */
export function keepsToResult(answer: string, result: string, given: string[]): boolean {
  const figures = answer.split('\n').flatMap(figuresIn);
  const lone = LONE_FIGURE.exec(result)?.[1];
  const hasResult = lone === undefined || figures.length === 0 || figures.some(statesFigure(lone));
  return hasResult && figures.every(statesFigure([result, ...given].join('\n')));
}
