// A question for a share. A small model cannot form one, so it is given the formula, where the words leave no doubt.
import { wordsOf } from '../../../../domain/words/plain-words';
import type { Condition } from './conditions';
import { MONEY, figureIn } from './measure';
import { type Sample, quoted } from './sample';
import { names } from './wording';

const SHARE = /^(share|percent(age)?|proportion|fraction)$/;
const ASKING = /^(what|which|the|a|(high|low|larg|small|bigg)est)$/;
const VERB = /^(is|are|was|were|went|go|goes|came|comes?|have|has|had|did|do|does)$/;
const DIFFERS =
  /\b(than|gr[oe]w\w*|rise\w*|rose|f[ae]ll\w*|drop\w*|chang\w+|(in|de)creas\w+|differ\w*|margin|rate)\b/i;
const OF_THE_TOTAL = /\bof (the|our|my) total( (is|was|went|goes|came|comes)\b|\W*$)/i;
const NUMBER = /\b(?!(19|20)\d\d\b)\d/;

/** The number of the word that asks for a share, or -1. A column may be called so too. */
export function shareAt(request: string, { columns }: Sample): number {
  const said = wordsOf(request);
  const at = said.findIndex((word) => SHARE.test(word));
  return at >= 0 && !columns.some((name) => name.includes('%') || names(name, said[at] ?? '')) ? at : -1;
}

/** Whether it asks what part of a whole something is, and not by how much something differs. */
export function asksForShare(request: string, sample: Sample): boolean {
  const at = shareAt(request, sample);
  return at > 0 && ASKING.test(wordsOf(request)[at - 1] ?? '') && !DIFFERS.test(request);
}

/** The columns that pick the part, as in "What share of WHOLE is PART?" or "What is the share of PART?". None if in doubt. */
export function partColumnsIn(request: string, sample: Sample, own: Condition[]): string[] {
  const [said, from] = [wordsOf(request), shareAt(request, sample)];
  if (!asksForShare(request, sample) || NUMBER.test(request) || own.some(({ isInDoubt }) => isInDoubt))
    return [];
  const verb = said.findIndex((word, at) => at > from && VERB.test(word));
  const after = own.filter(({ at }) => at > Math.max(from, verb)).sort((a, b) => a.at - b.at);
  // As in "…went on travel, leaving out the rejected ones?"
  const part = after[0]?.leavesOut ? after : after.filter(({ leavesOut }) => !leavesOut);
  const areJoined = part.slice(1).every(({ at }, before) => said.slice(part[before]?.at, at).includes('and'));
  return areJoined ? part.map(({ column }) => column) : [];
}

/** With no `part`, the model has to name it. */
export function shareHint(request: string, sample: Sample, part: Condition[]): string {
  const test = part.map(({ sql }) => sql).join(' AND ') || '<the test for the part>';
  const more = part.length > 0 ? '' : ' WHERE picks only the whole.';
  const values = [...sample.words.values()].flat().flatMap(wordsOf);
  const isOfAmount =
    OF_THE_TOTAL.test(request) || wordsOf(request).some((word) => MONEY.test(word) && !values.includes(word));
  const named = figureIn(request, sample);
  if (!isOfAmount && !named) return `Select ROUND(100.0 * SUM(${test}) / COUNT(*), 1) AS percent.${more}`;
  const column = named ?? (sample.figures.length === 1 ? sample.figures[0] : undefined);
  const amount = column ? quoted(column) : '<the column of the amount>';
  return `Select ROUND(100.0 * SUM(CASE WHEN ${test} THEN ${amount} ELSE 0 END) / SUM(${amount}), 1) AS percent.${more}`;
}
