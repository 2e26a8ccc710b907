import { MAX } from '../protocol/limits';

/** Whether a JSON value nests deeper than a message may. */
export function isTooDeep(value: unknown, depth = 1): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > MAX.jsonDepth || Object.values(value).some((part) => isTooDeep(part, depth + 1));
}
