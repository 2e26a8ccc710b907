// When a project's tests need to be run.
import { toProblem } from '../../domain/problem';
import { RUN_TEST } from '../../domain/run/verify';
import type { StepOutcome } from '../../protocol/events/step';
import { ASK } from './names';
import type { Done } from './progress';
import { fieldsOf } from './results';

export const NO_TESTS = 'No tests were found, so none were run.';

/** To have no tests is no failure. */
export function unlessNoTests(error: unknown): StepOutcome {
  if (!toProblem(error).message.startsWith('No tests were found')) throw error;
  return { kind: 'result', result: NO_TESTS };
}

export const foundNoTests = (outcome: StepOutcome): boolean =>
  outcome.kind === 'result' && outcome.result === NO_TESTS;

/** What a teammate, a helper or a skill of the user's did to files is not in its outcome. */
function mayHaveChangedFiles({ name, skill, outcome }: Done): boolean {
  if (outcome.kind !== 'result' || name === RUN_TEST || skill?.effect === 'read') return false;
  if (!skill) return name === ASK || name === 'delegate_task';
  return skill.source !== 'builtin' || (outcome.seen?.length ?? 0) > 0;
}

const passedAll = ({ name, arguments: given, outcome }: Done): boolean =>
  name === RUN_TEST && !Object.values(Object(given)).some(Boolean) && fieldsOf(outcome).passed === true;

/** How many calls there were up to the last change that the tests have not passed. Without one, 0. */
export function untestedUpTo(calls: Done[]): number {
  const last = calls.findLastIndex(mayHaveChangedFiles) + 1;
  return calls.slice(last).some(passedAll) ? 0 : last;
}
