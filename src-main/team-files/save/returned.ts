// Tells when a change puts back a part that the team had before, as an undo does.
import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../../domain/record';

/** What makes a list's entry the same one after an edit: an agent's id, an edge's ends, or else its value. */
export function identityOf(item: unknown): string {
  return JSON.stringify(isRecord(item) ? (item.id ?? [item.from, item.to]) : item);
}

/** Also tells apart two edges with the same ends, and notes, which have neither id nor ends. */
export const exactIdentityOf = (item: unknown): string =>
  identityOf(item) + (isRecord(item) ? JSON.stringify([item.kind, item.text]) : '');

/** Where it stands on the canvas does not count: a deletion fixes the places of those who had none. */
export function isSamePart(a: unknown, b: unknown): boolean {
  if (!isRecord(a) || !isRecord(b)) return isDeepStrictEqual(a, b);
  return isDeepStrictEqual({ ...a, position: 0 }, { ...b, position: 0 });
}

function partsOf(value: unknown): Map<string, unknown> {
  if (Array.isArray(value)) return new Map(value.map((item) => [exactIdentityOf(item), item]));
  return new Map(isRecord(value) ? Object.entries(value).filter(([key]) => key !== 'position') : []);
}

/** Gives a test for whether an earlier team held something that `after` adds to `before`. */
export function holdsAdded(before: unknown, after: unknown): ((earlier: unknown) => boolean) | undefined {
  const had = partsOf(before);
  const tests = [...partsOf(after)].flatMap(([key, part]) => {
    const test = had.has(key) ? holdsAdded(had.get(key), part) : (old: unknown) => isSamePart(old, part);
    return test ? [{ key, test }] : [];
  });
  if (tests.length === 0) return undefined;
  return (earlier) => {
    const parts = partsOf(earlier);
    return tests.some(({ key, test }) => parts.has(key) && test(parts.get(key)));
  };
}
