// A step's outcome as a model reads it.
import { textIn } from '../domain/parts';
import { isRecord } from '../models/repair';
import { asText } from '../protocol/hiacp';
import type { StepOutcome } from '../protocol/step';

export function resultText(outcome: StepOutcome): string {
  if (outcome.kind !== 'error')
    return asText(outcome.kind === 'result' ? outcome.result : textIn(outcome.reply.parts));
  return JSON.stringify({ success: false, error: outcome.problem.code, response: outcome.problem.message });
}

export function succeeded(outcome: StepOutcome): boolean {
  return outcome.kind === 'result' && !(isRecord(outcome.result) && outcome.result.success === false);
}

/** A teammate that failed because its skill did, as a relay does when it has no such record. */
export function foundNothing(outcome: StepOutcome): boolean {
  return outcome.kind === 'result' && isRecord(outcome.result) && outcome.result.error === 'skill_failed';
}

/** For small models: a teammate's answer without its envelope, unless that holds something to act on. */
export function bareResultText(outcome: StepOutcome): string {
  const result = outcome.kind === 'result' && isRecord(outcome.result) ? outcome.result : {};
  if (!('request_id' in result && 'response' in result) || result.note || result.error === 'timeout')
    return resultText(outcome);
  return `${result.success ? '' : 'Failed: '}${asText(result.response)}`;
}
