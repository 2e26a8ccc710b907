// What a run's result says beside its answer.
import { describeProblem } from '../../../domain/problem';
import type { RunState } from '../../../domain/run/run-state';
import { standingWarnings } from '../../../engine/runs/rules/warnings';

export function warningLines(state: RunState): string[] {
  return standingWarnings(state).map((warning) => `Warning: ${describeProblem(warning)}`);
}
