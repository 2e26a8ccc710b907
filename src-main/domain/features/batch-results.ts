// A batch's results as columns, for its files and for the window.
import type { Batch, RowResult } from '../../protocol/views/batch';
import { asText } from '../messages';
import { isRecord } from '../record';
import { dollars } from '../run/usage';
import { counted } from '../words/figures';

export const ANSWER = 'answer';

/**
 * The fields of each typed stage, and then those of the answer, or its text. Where two stages differ on a field, the
 * earlier one's is named after its agent.
 */
export function fieldsOfResult({ output, outputs, answer }: RowResult): Map<string, unknown> {
  const last = isRecord(output) ? output : answer === null ? {} : { [ANSWER]: answer };
  const stages = [...Object.entries(outputs), ['', last] as const];
  const fields = new Map<string, unknown>();
  for (const [at, [agent, own]] of stages.entries()) {
    for (const [name, value] of isRecord(own) ? Object.entries(own) : []) {
      const isChanged = stages
        .slice(at + 1)
        .some(
          ([, later]) =>
            isRecord(later) && Object.hasOwn(later, name) && asText(later[name]) !== asText(value),
        );
      fields.set(isChanged ? `${agent}.${name}` : name, value);
    }
  }
  return fields;
}

function timeLeft(seconds: number): string {
  if (seconds < 55) return `${Math.max(5, Math.ceil(seconds / 5) * 5)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function describeProgress({ counts, cost, seconds_left }: Batch): string {
  return [
    `${counts.completed.toLocaleString('en')} of ${counted(counts.all, 'row')} done`,
    counts.failed > 0 && `${counts.failed.toLocaleString('en')} failed`,
    cost !== null && dollars(cost),
    seconds_left !== undefined && `about ${timeLeft(seconds_left)} left`,
  ]
    .filter(Boolean)
    .join(' · ');
}

export const isUnderWay = ({ state }: Batch): boolean => state === 'running' || state === 'pausing';
