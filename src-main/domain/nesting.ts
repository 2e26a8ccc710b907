import { MAX } from '../protocol/limits';

export function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((part) => nestsDeeperThan(part, levels - 1));
}

/** Whether a JSON value nests deeper than a message may. */
export function isTooDeep(value: unknown, depth = 1): boolean {
  return nestsDeeperThan(value, MAX.jsonDepth - depth + 1);
}
