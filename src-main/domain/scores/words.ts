// Scores in words, the same in the window and the CLI.
import type { CaseName } from '../../protocol/team/checks';
import type { Improvement, Tally } from '../../protocol/views/improvement';
import type { Comparison, Score } from '../../protocol/views/scores';
import { shortName } from '../providers';
import { dollars } from '../run/usage';
import { counted, duration } from '../words/figures';

const UNLIKELY = 0.05;

export const percent = (share: number): string => `${Math.round(share * 100)}%`;

export const tallyInWords = ({ passed, total }: Tally): string =>
  total === 0 ? '0 of 0' : `${passed} of ${total} (${percent(passed / total)})`;

export const intervalInWords = ({ interval: [low, high] }: Score): string =>
  `${percent(low)}–${percent(high)}`;

export const caseInWords = ({ row, title }: CaseName): string => (row ? `Row ${row}: ${title}` : title);

export const modelsInWords = ({ offline, model, models }: Score): string =>
  offline ? 'recorded' : (model ?? models.map(shortName).join(', '));

export function comparisonInWords({ cases, fixed, broke, chance }: Comparison): string {
  if (cases === 0) return 'They have no case in common.';
  if (fixed.length + broke.length === 0) return `They do the same on all of ${counted(cases, 'case')}.`;
  const p = chance < 0.001 ? 'p < 0.001' : `p = ${Number(chance.toPrecision(2))}`;
  const verdict = chance < UNLIKELY ? 'That is unlikely to be chance' : 'That could be chance';
  return `Of ${counted(cases, 'case')}, ${fixed.length} fixed and ${broke.length} broken. ${verdict} (${p}).`;
}

export function spentInWords({ spent, reused_calls }: Improvement): string {
  const reused = reused_calls > 0 ? ` (${reused_calls.toLocaleString('en')} more reused)` : '';
  const cost = spent.cost > 0 ? `, ${dollars(spent.cost)}` : '';
  return `${counted(spent.calls, 'model call')}${reused}, ${duration(spent.seconds * 1000)}${cost}`;
}
