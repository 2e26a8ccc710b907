import { RUN_TEST } from '../../domain/run/verify';
import type { Answer, TaskParts } from '../strategies/strategy';
import { NO_TESTS } from '../tools/project-tests';
import { fieldsOf } from '../tools/results';

/** Warns the user of what the steps show to be wrong with an answer, whatever it says. Gives the note for the asker. */
export async function reportFaults(
  { connection, toolbox, verifier }: TaskParts,
  { cutShort, codeFails, contradiction }: Answer,
): Promise<string> {
  const lastTest = verifier ? undefined : toolbox.progress.calls.findLast(({ name }) => name === RUN_TEST);
  const faults = Object.entries({
    reply_cut: cutShort && 'The reply stopped at the token limit, so its end is missing.',
    code_failed: codeFails && 'The code in the reply failed when it was run.',
    unsupported_claim: contradiction,
    verify_failed: verifier?.unmended,
    tests_failed:
      lastTest && fieldsOf(lastTest.outcome).passed === false && 'The tests failed when they were last run.',
  }).flatMap(([code, message]) => (message ? [{ code, message }] : []));
  for (const { code, message } of faults) await connection.warn(code, message);
  return [...faults.map(({ message }) => message), ...(verifier?.foundNoTests ? [NO_TESTS] : [])].join(' ');
}
