// A question for a share. A small model cannot form one, so it is given the formula, where the words leave no doubt.
import type { Condition } from './conditions';
import { MONEY, figureIn } from './measure';
import { type Sample, quoted } from './sample';
import { names, wordsOf } from './wording';

const SHARE = /^(share|percent(age)?|proportion|fraction)$/;
const ASKING = /^(what|which|the|a|(high|low|larg|small|bigg)est)$/;
const VERB = /^(is|are|was|were|went|go|goes|came|comes?|have|has|had|did|do|does)$/;
const NUMBER = /\b(?!(19|20)\d\d\b)\d/;

/** The number of the word that asks for a share, or -1. A column may be called so too. */
export function shareAt(request: string, { columns }: Sample): number {
  const said = wordsOf(request);
  const at = said.findIndex((word) => SHARE.test(word));
  return at >= 0 && !columns.some((name) => name.includes('%') || names(name, said[at] ?? '')) ? at : -1;
}

export const OPEN_SHARE_HINT =
  'Select ROUND(100.0 * SUM(<the test for the part>) / COUNT(*), 1) AS percent. WHERE picks only the whole.';

/** Whether it asks what part of some rows pass a test, which is at most all of them. */
export function asksForShareOfRows(request: string, sample: Sample): boolean {
  const [said, at] = [wordsOf(request), shareAt(request, sample)];
  return at > 0 && said[at - 1] === 'what' && said[at + 1] === 'of' && !said.some((word) => MONEY.test(word));
}

/** The columns that pick the part, as in "What share of WHOLE is PART?" or "What is the share of PART?". None if in doubt. */
export function partColumnsIn(request: string, sample: Sample, own: Condition[]): string[] {
  const [said, from] = [wordsOf(request), shareAt(request, sample)];
  const isAsked = from > 0 && ASKING.test(said[from - 1] ?? '');
  if (!isAsked || NUMBER.test(request) || own.some(({ isInDoubt }) => isInDoubt)) return [];
  const verb = said.findIndex((word, at) => at > from && VERB.test(word));
  const after = own.filter(({ at }) => at > Math.max(from, verb)).sort((a, b) => a.at - b.at);
  // As in "…went on travel, leaving out the rejected ones?"
  const part = after[0]?.leavesOut ? after : after.filter(({ leavesOut }) => !leavesOut);
  const areJoined = part.slice(1).every(({ at }, before) => said.slice(part[before]?.at, at).includes('and'));
  return areJoined ? part.map(({ column }) => column) : [];
}

export function shareHint(request: string, sample: Sample, part: Condition[]): string {
  const test = part.map(({ sql }) => sql).join(' AND ');
  const values = [...sample.words.values()].flat().flatMap(wordsOf);
  const isOfAmount = wordsOf(request).some((word) => MONEY.test(word) && !values.includes(word));
  const named = figureIn(request, sample);
  if (!isOfAmount && !named) return `Select ROUND(100.0 * SUM(${test}) / COUNT(*), 1) AS percent.`;
  const column = named ?? (sample.figures.length === 1 ? sample.figures[0] : undefined);
  const amount = column ? quoted(column) : '<the column of the amount>';
  return `Select ROUND(100.0 * SUM(CASE WHEN ${test} THEN ${amount} ELSE 0 END) / SUM(${amount}), 1) AS percent.`;
}
