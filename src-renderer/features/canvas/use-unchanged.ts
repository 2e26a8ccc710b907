import { useState } from 'react';

function isAlike(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return false;
  const entries = Object.entries(a);
  return (
    entries.length === Object.keys(b).length &&
    entries.every(([key, value]) => isAlike(value, Reflect.get(b, key)))
  );
}

function itemCache<Item extends { id: string }>(): (
  items: Item[],
  isLive?: (item: Item) => boolean,
) => Item[] {
  let last = new Map<string, Item>();
  return (items, isLive) => {
    const kept = items.map((item) => {
      const before = last.get(item.id);
      return before && !isLive?.(item) && isAlike(before, item) ? before : item;
    });
    last = new Map(kept.map((item) => [item.id, item]));
    return kept;
  };
}

/**
 * The items, with the last render's object for each that has not changed, which React Flow then does not draw again.
 * One that `isLive` holds data that changes in place, and is always new.
 */
export function useUnchanged<Item extends { id: string }>(
  items: Item[],
  isLive?: (item: Item) => boolean,
): Item[] {
  const [keep] = useState(itemCache<Item>);
  return keep(items, isLive);
}
