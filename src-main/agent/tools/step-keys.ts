import { derivedId } from '../../bus/ids';
import { innerStepId } from '../../domain/run/step-ids';

/**
 * Whatever one step asks is keyed by content and occurrence, so a step that runs again gets the recorded answers, and
 * nobody is asked twice. Gives the function that makes each next key.
 */
export function keysOf(stepId: string): (...content: unknown[]) => string {
  const occurrences = new Map<string, number>();
  return (...content) => {
    const hash = derivedId(...content);
    const occurrence = occurrences.get(hash) ?? 0;
    occurrences.set(hash, occurrence + 1);
    return innerStepId(stepId, `${hash}#${occurrence}`);
  };
}
