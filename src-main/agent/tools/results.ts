// A step's outcome as a model reads it.
import { asText } from '../../domain/messages';
import { textIn } from '../../domain/parts';
import { isRecord } from '../../domain/record';
import type { StepOutcome } from '../../protocol/events/step';
import { Tally } from '../../protocol/events/vote';
import type { Picture } from '../../protocol/team/model';

export function resultText(outcome: StepOutcome): string {
  if (outcome.kind !== 'error')
    return asText(outcome.kind === 'result' ? outcome.result : textIn(outcome.reply.parts));
  return JSON.stringify({ success: false, error: outcome.problem.code, response: outcome.problem.message });
}

/** The fields of a result that is an object. */
export function fieldsOf(outcome: StepOutcome): Record<string, unknown> {
  return outcome.kind === 'result' && isRecord(outcome.result) ? outcome.result : {};
}

export function succeeded(outcome: StepOutcome): boolean {
  return outcome.kind === 'result' && fieldsOf(outcome).success !== false;
}

export function allFailed(calls: { outcome: StepOutcome }[]): boolean {
  return !calls.some(({ outcome }) => succeeded(outcome));
}

/** A skill that failed, or a teammate that failed because its skill did, as happens when there is no such record. */
export function foundNothing(outcome: StepOutcome): boolean {
  return (outcome.kind === 'error' ? outcome.problem.code : fieldsOf(outcome).error) === 'skill_failed';
}

function tallyInWords({ winner, counts, ballots }: Tally): string {
  return [
    winner ? `The winner is ${winner}.` : 'The vote decided nothing.',
    `Votes: ${counts.map(({ option, votes }) => `${votes} for ${option}`).join(', ')}.`,
    ...ballots.map(({ agent_id, reason }) => `- ${agent_id}: ${reason}`),
  ].join('\n');
}

/** For small models: no envelope, unless that holds something to act on. */
export function plainResultText(outcome: StepOutcome): string {
  if (outcome.kind === 'error') return `Failed: ${outcome.problem.message}`;
  const result = fieldsOf(outcome);
  const tally = Tally.safeParse(result).data;
  if (tally) return tallyInWords(tally);
  if (typeof result.exit_code === 'number' && Object.keys(result).join() === 'exit_code,output') {
    const failure = result.exit_code !== 0 && `It failed, with exit code ${result.exit_code}.`;
    return [failure, asText(result.output).trimEnd() || 'It printed nothing.'].filter(Boolean).join('\n');
  }
  if (!('request_id' in result && 'response' in result) || result.error === 'timeout')
    return resultText(outcome);
  const note = result.note ? `\nNote: ${asText(result.note)}` : '';
  return `${result.success ? '' : 'Failed: '}${asText(result.response)}${note}`;
}

export const picturesOf = (outcome: StepOutcome): Picture[] =>
  (outcome.kind === 'result' && outcome.pictures) || [];
