// How far a count of passes can be trusted.
import type { Trial } from '../../protocol/team/checks';
import type { CaseChange, Comparison } from '../../protocol/views/scores';
import { passesIn } from '../checks';
import { groupBy } from '../groups';

const Z_95 = 1.96;

/** Wilson's 95% interval, which holds for small counts. */
export function intervalOf(passed: number, total: number): [number, number] {
  if (total === 0) return [0, 1];
  const centre = (passed + Z_95 ** 2 / 2) / (total + Z_95 ** 2);
  const half = (Z_95 * Math.sqrt((passed * (total - passed)) / total + Z_95 ** 2 / 4)) / (total + Z_95 ** 2);
  return [Math.max(0, centre - half), Math.min(1, centre + half)];
}

/** The two-sided sign test: the chance that fair coins fall at least this unevenly. */
export function chanceOf(fixed: number, broke: number): number {
  const count = fixed + broke;
  let [logTerm, tail] = [-count * Math.LN2, 0];
  for (let heads = 0; heads <= Math.min(fixed, broke); heads++) {
    tail += Math.exp(logTerm);
    logTerm += Math.log((count - heads) / (heads + 1));
  }
  return Math.min(1, 2 * tail);
}

const byCase = (trials: Trial[]): Map<string, Trial[]> => groupBy(trials, (trial) => trial.case.key);

const oneThat = (passed: boolean, trials: Trial[]): Trial =>
  trials.find(({ verdict }) => (verdict === 'passed') === passed)!;

export function compare(before: Trial[], after: Trial[]): Comparison {
  const earlier = byCase(before);
  const [fixed, broke]: [CaseChange[], CaseChange[]] = [[], []];
  let cases = 0;
  for (const [key, now] of byCase(after)) {
    const was = earlier.get(key);
    if (!was) continue;
    cases += 1;
    const gain = passesIn(now) * was.length - passesIn(was) * now.length;
    if (gain === 0) continue;
    const shown = oneThat(gain > 0, now);
    (gain > 0 ? fixed : broke).push({ case: shown.case, before: oneThat(gain < 0, was), after: shown });
  }
  return { cases, fixed, broke, chance: chanceOf(fixed.length, broke.length) };
}
